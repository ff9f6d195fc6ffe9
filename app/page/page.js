// Shows, picks and steps. Every word, place and colour comes from the page's data; see docs/page.md.
"use strict";

const $ = id => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function coloured(node, ink) {
  node.style.color = `var(--${ink})`;
  return node;
}

/** Draws and picks in the frames of frame_store.cpp. Lengths there are in tenths. */
class Pictures {
  constructor({ colours, items, texts, lists, frames }) {
    const summed = numbers => { let sum = 0; return numbers.map(number => sum += number); };
    const rows = columns => columns.map(summed).reduce(
      (all, column) => { column.forEach((value, at) => (all[at] ??= []).push(value)); return all; }, []);
    const css = ([r, g, b, a]) => a === 0 ? null : `rgba(${r},${g},${b},${a / 255})`;
    const pairs = rows(colours);
    this.palettes = { dark: pairs.map(css), light: pairs.map(pair => css(pair.slice(4))) };
    this.items = rows(items);
    this.lists = lists.map(summed);
    Object.assign(this, { texts, frames });
  }

  size(frame) {
    return this.frames[frame].slice(0, 2).map(length => length / 10);
  }

  *itemsOf(frames) {
    for (const runs of frames.map(frame => this.frames[frame]))
      for (let at = 2; at < runs.length; at += 2)
        yield* this.items.slice(runs[at], runs[at] + runs[at + 1]);
  }

  /** The places that can be clicked, in layout units. */
  hits(frames) {
    const hits = [], nothing = -(2 ** 40);
    for (const [kind, columns, top, bottom, numbers, prefix] of this.itemsOf(frames)) {
      if (kind !== 4) continue;
      this.lists[numbers].forEach((number, at) => {
        const [left, right] = this.lists[columns].slice(2 * at, 2 * at + 2);
        if (number === nothing || right <= left || bottom <= top) return;
        hits.push({ key: this.texts[prefix] + number, x: (left + right) / 20, y: (top + bottom) / 20,
                    halfWidth: (right - left) / 20, halfHeight: (bottom - top) / 20 });
      });
    }
    return hits;
  }

  draw(pen, frames, scale, theme) {
    Object.assign(this, { pen, scale: scale / 10, palette: this.palettes[theme] });
    this.patterns = { 1: this.pattern(4, true), 5: this.pattern(6, false) };
    pen.setTransform(this.scale, 0, 0, this.scale, 0, 0);
    pen.save();
    for (const [kind, ...fields] of this.itemsOf(frames))
      [this.clip, this.shape, this.label, this.tiles][kind]?.apply(this, fields);
    pen.restore();
  }

  pattern(side, isHatch) {
    const tile = document.createElement("canvas"), pixels = Math.max(Math.round(side * 10 * this.scale), 3);
    tile.width = tile.height = pixels;
    const pen = tile.getContext("2d");
    pen.fillStyle = pen.strokeStyle = "#777";
    pen.lineWidth = pixels / 4;
    if (isHatch) pen.stroke(new Path2D(`M0 ${pixels}L${pixels} 0`));
    else pen.fillRect(0, 0, pixels / 3, pixels / 3);
    const pattern = this.pen.createPattern(tile, "repeat");
    pattern.setTransform(new DOMMatrix().scale(1 / this.scale));
    return pattern;
  }

  clip(x, y, width, height) {
    this.pen.restore();
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(x, y, Math.max(width, 0), Math.max(height, 0));
    this.pen.clip();
  }

  /** `mark` is Mark of canvas.h. */
  shape(x, y, width, height, fillNumber, strokeNumber, radius, line, mark) {
    const [Slash, Cross, Corner, Dashes, Dots, Rings, Line] = [1, 2, 3, 4, 5, 6, 7];
    const pen = this.pen, fill = this.palette[fillNumber], stroke = this.palette[strokeNumber];
    const paint = (path, inside, isStroked) => {
      if (inside) { pen.fillStyle = inside; pen.fill(path); }
      if (isStroked && stroke && line > 0) { pen.strokeStyle = stroke; pen.lineWidth = line; pen.stroke(path); }
    };
    const box = (inset, corner) => {
      const path = new Path2D();
      path.roundRect(x + inset, y + inset, Math.max(width - 2 * inset, 0), Math.max(height - 2 * inset, 0),
                     Math.max(corner, 0));
      return path;
    };
    pen.lineCap = mark === Dashes ? "butt" : "round";
    pen.setLineDash(mark === Dashes ? [line * 2.7, line * 1.8] : []);
    if (mark === Line) return paint(new Path2D(`M${x} ${y}l${width} ${height}`), null, true);
    paint(box(line / 2, radius), mark === Dots ? this.patterns[Dots] : mark === Rings ? null : fill, true);
    if (mark === Rings) paint(box(line * 2.5, radius / 2), fill, true);
    const side = Math.min(width, height), arm = side * 0.275, middle = `M${x + width / 2} ${y + height / 2}`;
    if (mark === Slash || mark === Cross)
      paint(new Path2D(`${middle}m${-arm} ${arm}l${2 * arm} ${-2 * arm}`), null, true);
    if (mark === Cross) paint(new Path2D(`${middle}m${-arm} ${-arm}l${2 * arm} ${2 * arm}`), null, true);
    if (mark === Corner)
      paint(new Path2D(`M${x + width} ${y}h${-side * 0.4}l${side * 0.4} ${side * 0.4}z`), stroke, false);
  }

  /** The reader's fonts may differ from those that were measured, so text is fitted to its measured width. */
  label(x, y, width, size, colour, face, textNumber) {
    const pen = this.pen, text = this.texts[textNumber];
    const family =
      face === 2 ? '"JetBrains Mono", ui-monospace, Menlo, Consolas, monospace' : "Inter, system-ui, sans-serif";
    pen.save();
    pen.font = `${face === 1 ? 600 : 400} ${size}px ${family}`;
    pen.fillStyle = this.palette[colour];
    pen.letterSpacing = "0.01px"; // It turns ligatures off.
    pen.translate(x, y);
    pen.scale(Math.min(width / pen.measureText(text).width, 1.08), 1);
    pen.fillText(text, 0, 0);
    pen.restore();
  }

  tiles(columns, top, bottom, fills, marks) {
    const snapped = length => Math.round(length * this.scale) / this.scale, edges = this.lists[columns].map(snapped);
    const y = snapped(top), height = Math.max(snapped(bottom) - y, 1 / this.scale);
    this.lists[fills].forEach((fill, at) => {
      if (!this.palette[fill]) return;
      for (const style of [this.palette[fill], this.patterns[this.lists[marks][at]]].filter(Boolean)) {
        this.pen.fillStyle = style;
        this.pen.fillRect(edges[2 * at], y, Math.max(edges[2 * at + 1] - edges[2 * at], 1 / this.scale), height);
      }
    });
  }
}

class Page {
  constructor(data) {
    this.data = data;
    this.pictures = new Pictures(data.pictures);
    this.key = null;
    this.hits = [];
    this.label();
    this.listSource();
    this.listen();
    $("summary").remove();
    $("page").hidden = false;
    this.setTheme(data.theme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
    this.showLaunch(data.opening.launch, data.opening.view);
    this.reveal(this.launch.line ?? data.runs[0].findings.lines[0], Boolean(this.launch.line));
  }

  label() {
    const { words, title, launches, lesson } = this.data;
    $("title").textContent = title;
    $("source-title").textContent = words.source;
    for (const id of ["back", "play", "step"]) $(id).textContent = words[id];
    for (const id of ["previous", "next", "close", "theme", "launch"]) $(id).title = words[id];
    const named = { previous: "previous", next: "next", close: "close", theme: "theme", launch: "launch",
                    scrub: "playback", picture: "picture", listing: "source" };
    for (const [id, word] of Object.entries(named)) $(id).setAttribute("aria-label", words[word]);
    $("launch").append(...launches.map(launch => new Option(launch.name, launch.number)));
    $("launch").hidden = launches.length < 2;
    $("lesson").append(...this.paragraphs(lesson));
  }

  listSource() {
    this.lines = new Map();
    for (const file of this.data.files) {
      if (this.data.files.length > 1) $("listing").append(element("h2", "", file.name));
      for (const [key, number, runs] of file.lines) {
        const code = element("code", "");
        for (let at = 0; at < runs.length; at += 2)
          code.append(coloured(element("span", "", runs[at + 1]), runs[at]));
        const line = element("div", "line", element("span", "number", number), code, element("span", "beside"));
        line.onclick = () =>
          getSelection().isCollapsed && this.view.targets?.[key] && this.select(key === this.key ? null : key);
        if (key) this.lines.set(key, line);
        $("listing").append(line);
      }
    }
    $("source").hidden = this.lines.size === 0;
  }

  listen() {
    $("theme").onclick = () => this.setTheme(this.theme === "dark" ? "light" : "dark");
    $("launch").onchange = () => this.turnTo(Number($("launch").value));
    $("back").onclick = () => this.seek(this.step - 1);
    $("step").onclick = () => this.seek(this.step === this.lastStep ? 1 : this.step + 1);
    $("play").onclick = () => this.togglePlay();
    $("scrub").oninput = () => this.seek(Number($("scrub").value));
    $("previous").onclick = () => this.selectAmong(this.view.threads, -1);
    $("next").onclick = () => this.selectAmong(this.view.threads, 1);
    $("close").onclick = () => { this.select(null); $("picture").focus({ preventScroll: true }); };
    $("picture").onclick = event => this.select(this.hitAt(event)?.key ?? null);
    $("picture").onmousemove = event => $("picture").style.cursor = this.hitAt(event) ? "pointer" : "";
    const onKey = (node, keys) => node.addEventListener("keydown", event => {
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      // AltGr, which some keyboards need for brackets, reads as Ctrl and Alt together.
      if (!Object.hasOwn(keys, key) || event.ctrlKey !== event.altKey || event.metaKey) return;
      if (keys[key]() !== false) event.preventDefault();
    });
    onKey($("picture"), { ArrowLeft: () => this.move(-1, 0), ArrowRight: () => this.move(1, 0),
                          ArrowUp: () => this.move(0, -1), ArrowDown: () => this.move(0, 1),
                          " ": () => this.togglePlay() });
    const lineTargets = () => [...this.lines.keys()].filter(key => this.view.targets?.[key]);
    onKey($("listing"), { ArrowLeft: () => this.selectAmong(lineTargets(), -1),
                          ArrowRight: () => this.selectAmong(lineTargets(), 1) });
    // The window's keys, which some lessons name.
    const { launches } = this.data, isCosts = () => Boolean(this.view.page);
    const turn = by => this.turnTo(launches[launches.indexOf(this.launch) + by]?.number);
    const show = test => this.showView(this.launch.views.find(test) ?? this.view);
    onKey(document, {
      Escape: () => this.select(null), "[": () => turn(-1), "]": () => turn(1), t: () => $("theme").click(),
      m: () => show(view => isCosts() || view.page),
      c: () => show(view => this.view.id === "both" || view.id === "both"),
    });
    let width = 0;
    new ResizeObserver(() => {
      if (width !== (width = $("frame").clientWidth)) requestAnimationFrame(() => this.draw());
      if (parent !== window)
        parent.postMessage({ gridlensHeight: Math.ceil($("page").getBoundingClientRect().height) }, "*");
    }).observe($("page"));
  }

  /** A paragraph is its class, its colour, its text and perhaps the key that it leads to. */
  paragraphs(list, tag = "p") {
    return (list ?? []).map(([style, ink, text, key]) => {
      const node = coloured(element(key ? "button" : tag, key ? `${style} link` : style, text), ink);
      if (key) node.onclick = () => { this.select(key); $("picture").focus({ preventScroll: true }); };
      return node;
    });
  }

  setTheme(theme) {
    this.theme = theme;
    const style = document.documentElement.style;
    style.colorScheme = theme;
    for (const [name, colour] of Object.entries(this.data.themes[theme])) style.setProperty(`--${name}`, colour);
    if (this.view) this.draw();
  }

  /** False if the page does not hold that launch. */
  turnTo(number) {
    if (!this.data.launches.some(launch => launch.number === number)) return false;
    this.showLaunch(number, this.view.id);
    this.reveal(this.launch.line, true);
    return true;
  }

  showLaunch(number, viewId) {
    this.launch = this.data.launches.find(launch => launch.number === number);
    $("launch").value = number;
    this.key = null;
    this.showView(this.launch.views.find(view => view.id === viewId) ?? this.launch.views[0]);
  }

  showView(view) {
    this.view = view;
    this.lastStep = this.step = (view.steps?.length ?? 1) - 1;
    const views = this.launch.views;
    this.showButtons($("tabs"), views.filter((one, at) => one.tab && one.tab !== views[at - 1]?.tab), "tab");
    this.showButtons($("pages"), views.filter(one => one.page && one.tab === view.tab), "page");
    $("heading").replaceChildren(...this.paragraphs(view.heading));
    $("notes").replaceChildren(...this.paragraphs(view.notes), ...this.paragraphs(this.data.notes));
    $("playback").hidden = this.lastStep === 0;
    $("picture").hidden = !view.steps;
    $("scrub").max = this.lastStep;
    $("previous").hidden = $("next").hidden = !view.threads;
    $("beside-title").textContent = view.besideTitle ?? "";
    const runs = (view.runs ?? [0]).map(number => this.data.runs[number]);
    const atFault = new Set(runs[0].findings.lines);
    for (const [key, line] of this.lines) {
      line.lastChild.replaceChildren(...this.paragraphs(view.beside?.[key], "span"));
      line.classList.toggle("target", Boolean(view.targets?.[key]));
      line.classList.toggle("at-fault", atFault.has(key));
    }
    this.showResults(runs);
    this.select(view.targets?.[this.key] ? this.key : null);
  }

  /** A button that has the focus keeps it. */
  showButtons(row, views, label) {
    const focused = [...row.children].indexOf(document.activeElement);
    row.replaceChildren(...views.map(view => {
      const button = element("button", "", view[label]);
      button.dataset.view = view.id;
      button.setAttribute("aria-pressed", view[label] === this.view[label]);
      button.onclick = () => this.showView(view);
      return button;
    }));
    row.children[focused]?.focus();
  }

  showResults(runs) {
    const { title, rows, notes } = runs[0].findings;
    if (this.listedRun !== runs[0]) {
      $("findings").replaceChildren(element("h2", "", title), ...rows.map(row => {
        const button = element("button", "finding", ...this.paragraphs(row.text, "span"));
        button.style.borderColor = button.firstChild.style.color;
        button.dataset.key = row.key;
        button.onclick = () => this.followFinding(row);
        return button;
      }), ...this.paragraphs(notes));
    }
    this.listedRun = runs[0];
    $("outputs").replaceChildren(...runs.map(run => {
      const printed = element("div", "printed", ...this.paragraphs(run.output));
      printed.tabIndex = 0;
      const isOneOfTwo = this.launch.views.some(view => view.runs);
      const name = [this.data.words.output, isOneOfTwo && run.name].filter(Boolean).join("  ·  ");
      return element("div", "panel", element("h2", "", name), printed);
    }));
  }

  followFinding({ key, line, launch }) {
    const isHeld = launch === null || launch === this.launch.number || this.turnTo(launch);
    if (key && isHeld && !this.view.targets?.[key] && !this.view.runs) this.showView(this.launch.views[0]);
    const isTold = Boolean(this.view.targets?.[key]);
    this.select(isTold ? key : line || null);
    $(isTold ? "stage" : "source").scrollIntoView({ block: "nearest" });
  }

  select(key) {
    if (key?.startsWith("launch ") && this.turnTo(Number(key.split(" ")[1]))) return;
    this.key = key;
    const target = this.view.targets?.[key], isLine = this.lines.has(key);
    const text = target ? target.text?.concat(this.data.pictures.passages[target.passage])
      : key && !isLine ? this.view.untold : null;
    $("told").replaceChildren(...this.paragraphs(text ?? this.view.idle));
    $("details").hidden = !$("told").hasChildNodes();
    $("details").classList.toggle("pinned", Boolean(text));
    $("details").scrollTop = 0;
    $("close").hidden = !text;
    const marked = target?.lines ?? (isLine ? [key] : []);
    for (const [lineKey, line] of this.lines) line.classList.toggle("marked", marked.includes(lineKey));
    for (const row of $("findings").querySelectorAll("button"))
      row.setAttribute("aria-current", row.dataset.key === key);
    this.reveal(marked.at(-1), false);
    this.seek(this.lastStep);
  }

  selectAmong(keys, by) {
    const at = keys.indexOf(this.key);
    if (keys.length > 0) this.select(keys.at(at < 0 ? Math.min(by, 0) : (at + by) % keys.length));
  }

  /** Scrolls the source, and never the page. */
  reveal(key, atTop) {
    const line = this.lines.get(key), listing = $("listing");
    if (!line) return;
    const top = line.offsetTop - listing.scrollTop;
    if (atTop || top < 0 || top + line.offsetHeight > listing.clientHeight)
      listing.scrollTop = line.offsetTop - (atTop ? 24 : listing.clientHeight / 3);
  }

  hitAt(event) {
    const x = event.offsetX / this.scale, y = event.offsetY / this.scale;
    const distance = hit => Math.max(Math.abs(x - hit.x) - hit.halfWidth, Math.abs(y - hit.y) - hit.halfHeight);
    return this.least(this.hits, hit => distance(hit) <= 4 ? distance(hit) : Infinity);
  }

  least(hits, measure) {
    let best, lowest = Infinity;
    for (const hit of hits) if (measure(hit) < lowest) [best, lowest] = [hit, measure(hit)];
    return best;
  }

  /** To the nearest place in that direction that the page can tell of. */
  move(across, down) {
    const told = this.hits.filter(hit => this.view.targets?.[hit.key] || this.lines.has(hit.key));
    const from = told.find(hit => hit.key === this.key);
    const to = !from ? told[0] : this.least(told, hit => {
      const ahead = (hit.x - from.x) * across + (hit.y - from.y) * down;
      const aside = Math.abs((hit.x - from.x) * down + (hit.y - from.y) * across);
      return ahead > 0.5 && hit.key !== from.key && (down !== 0 || aside < 1) ? ahead + 2 * aside : Infinity;
    });
    // Past the end of a row comes the next by number.
    const following = this.key?.replace(/-?\d+$/, number => Number(number) + across);
    if (to) this.select(to.key);
    else if (this.view.targets?.[following]) this.select(following);
    return told.length > 0;
  }

  seek(step, keepsPlaying = false) {
    this.step = Math.max(0, Math.min(step, this.lastStep));
    clearTimeout(this.timer);
    this.timer = keepsPlaying && this.step < this.lastStep
      ? setTimeout(() => this.seek(this.step + 1, true), Math.min(800, 8000 / this.lastStep)) : null;
    $("play").textContent = this.data.words[this.timer ? "pause" : "play"];
    $("scrub").value = this.step;
    $("progress").textContent = this.view.steps?.[this.step].label ?? "";
    $("scrub").setAttribute("aria-valuetext", $("progress").textContent);
    this.draw();
  }

  togglePlay() {
    this.seek(this.timer || this.step < this.lastStep ? this.step : 0, !this.timer);
  }

  draw() {
    const { steps, targets, scrolls } = this.view, canvas = $("picture"), room = $("frame").clientWidth;
    if (!steps || room === 0) return;
    const layout = room < 540 ? 0 : 1, target = this.step === this.lastStep ? targets?.[this.key] : null;
    const frames = this.frames = (target ?? steps[this.step]).frames[layout];
    const [width, own] = this.pictures.size(frames[0]);
    // The steps share one height, so that nothing under the picture moves during playback.
    const heights = steps.map(step => this.pictures.size(step.frames[layout][0])[1]);
    const height = steps.length > 1 ? Math.max(own, ...heights) : own;
    this.scale = scrolls && room < 0.8 * width ? 0.9 : Math.min(room / width, scrolls ? 1 : 1.25);
    const density = Math.min(devicePixelRatio, Math.sqrt(16e6 / (width * height)) / this.scale);
    canvas.style.width = `${width * this.scale}px`;
    canvas.style.height = `${height * this.scale}px`;
    canvas.width = Math.round(width * this.scale * density);
    canvas.height = Math.round(height * this.scale * density);
    this.pictures.draw(canvas.getContext("2d"), frames, canvas.width / width, this.theme);
    this.hits = this.pictures.hits(frames);
  }
}

(async () => {
  const bytes = Uint8Array.from(atob($("data").textContent), character => character.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  window.gridlens = new Page(await new Response(reader).json());
})();
