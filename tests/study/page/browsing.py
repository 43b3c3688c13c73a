"""What a reader does in a browser."""

from fake_marks import read_csv
from playwright.sync_api import expect

QUIET_BROWSER = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
READY = "main[aria-busy=false]"

_GO = """(address) => new Promise((done) => {
  addEventListener("hashchange", () => done(), { once: true });
  if (location.hash === address) done();
  location.hash = address;
})"""
_PASTE = "async (kind) => (await (await navigator.clipboard.read())[0].getType(kind)).text()"


class Reader:
    def __init__(self, browser):
        context = browser.new_context(viewport={"width": 1200, "height": 700})
        context.set_default_timeout(30_000)
        self.page, self.requests, self.faults = context.new_page(), [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._log)
        self.page.on("dialog", lambda dialog: dialog.accept())

    def _log(self, message):
        if "Failed to load resource" not in message.text:  # The page itself reports these.
            self.faults.append(message.text)

    def __getattr__(self, name):
        return getattr(self.page, name)

    def open(self, url):
        self.page.goto(url)
        self.page.wait_for_selector(READY)
        return self

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector(READY)

    def go(self, address):
        self.page.evaluate(_GO, address)
        expect(self.page.locator("figure:not(:has(svg))")).to_have_count(0, timeout=30_000)

    def follow(self, name, within="body"):
        link = self.page.locator(within).get_by_role("link", name=name, exact=True).first
        self.go(link.get_attribute("href"))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def sign_in(self, name, blind=False):
        if not self.page.is_visible("#coder-name"):
            self.page.click("#coder")
        self.page.fill("#coder-name", name)
        self.page.set_checked("#blind", blind)
        self.press("Enter") if not blind else self.page.click("#coder-done")

    def text(self, selector):
        return self.page.text_content(selector)

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def rows(self, table):
        cells = "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
        return self.page.locator(f"#{table} tbody tr").evaluate_all(cells)

    def word(self, spelling, number=0):
        return self.page.locator(f"[data-word]:text-is('{spelling}')").nth(number)

    def focused(self):
        return self.page.evaluate("document.activeElement.textContent")

    def count(self):
        """How many lines the concordance has."""
        return int(self.text("#count").split()[0].replace(",", ""))

    def save(self, button, path):
        with self.page.expect_download() as waiting:
            self.page.click(button)
        waiting.value.save_as(path)
        return path

    def copy(self, button, kind="text/plain"):
        """What a button puts on the clipboard. The page writes there after the click has ended."""
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page.click(button)
        self.page.wait_for_selector("#status:has-text('Copied')")
        return self.page.evaluate(_PASTE, kind)

    def save_table(self, button, path="saved.csv"):
        return read_csv(self.save(button, path))
