"""Shows the page of --html under a cell."""

import html
from pathlib import Path

from IPython.display import publish_display_data

# With no allow-same-origin, the page cannot reach the notebook or its server.
FRAME = (
    '<iframe class="gridlens-page" title="What the launch did" sandbox="allow-scripts" srcdoc="{page}" '
    'style="display:block;width:100%;height:760px;border:0"></iframe>'
)
# The page says how tall it is. Where a notebook runs no script, it scrolls within the frame.
FIT_FRAMES = """<script>
window.gridlensFit ??= event => {
  const height = event.data?.gridlensHeight;
  if (!Number.isFinite(height)) return;
  for (const frame of document.querySelectorAll("iframe.gridlens-page")) {
    if (frame.contentWindow === event.source) frame.style.height = Math.min(Math.ceil(height), 2000) + "px";
  }
};
window.addEventListener("message", window.gridlensFit);
</script>"""


def show_page(page: Path) -> None:
    frame = FRAME.format(page=html.escape(page.read_text(encoding="utf-8")))
    fallback = "gridlens draws its picture here, in a notebook that is open in a browser and trusted."
    publish_display_data({"text/html": FIT_FRAMES + frame, "text/plain": fallback})
