"""Works a page in headless Chromium, as a reader would."""

import shutil
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

ARGUMENTS = ["--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server"]
NO_NETWORK = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]


class Browser:
    def __init__(self) -> None:
        options = webdriver.ChromeOptions()
        for argument in ARGUMENTS + NO_NETWORK:
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service(str(shutil.which("chromedriver"))), options=options)

    def load(self, file: Path, width: int = 1400, scheme: str = "light") -> None:
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.driver.get(file.as_uri())

    def open(self, page: Path, width: int = 1400, scheme: str = "light") -> None:
        self.load(page, width, scheme)
        self.wait_for("window.gridlens")

    def value(self, expression: str, *arguments: object) -> Any:
        return self.driver.execute_script(f"return {expression}", *arguments)

    def wait_for(self, condition: str) -> None:
        WebDriverWait(self.driver, 60, 0.02).until(lambda _: self.value(f"Boolean({condition})"))

    def errors(self) -> list[str]:
        """Since the last call. A breach of the page's policy is one."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def find(self, selector: str) -> Any:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector: str) -> str:
        return str(self.value("document.querySelector(arguments[0]).innerText", selector))

    def click(self, label: str) -> None:
        self.driver.find_element(By.XPATH, f"//button[.='{label}']").click()

    def press(self, *keys: str) -> None:
        ActionChains(self.driver).send_keys(*keys).perform()

    def place_of(self, key: str) -> list[float]:
        """Of a target, in the canvas."""
        find = "gridlens.hits.filter(hit => hit.key === arguments[0])"
        return list(self.value(f"{find}.map(hit => [hit.x * gridlens.scale, hit.y * gridlens.scale])", key)[0])

    def click_target(self, key: str) -> None:
        x, y = self.place_of(key)
        self.value("scrollBy(0, picture.getBoundingClientRect().top + arguments[0] - 200)", y)
        box = self.value("picture.getBoundingClientRect()")
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": box["x"] + x, "y": box["y"] + y, "button": "left", "clickCount": 1}
            self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event)

    def colour_at(self, key: str) -> list[int]:
        """Beside the number in a target's middle."""
        x, y = self.place_of(key)
        return list(self.value("[...picture.getContext('2d').getImageData(...arguments, 1, 1).data]", x - 14, y))

    def labels(self) -> list[str]:
        """The text in the picture on view."""
        items = "[...gridlens.pictures.itemsOf(gridlens.frames)]"
        return list(self.value(f"{items}.filter(item => item[0] === 2).map(item => gridlens.pictures.texts[item[7]])"))
