"""A player's thumb on a small phone, and a network that can be slowed or cut."""

from playwright.sync_api import expect

SMALL_PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
# Longer than the time in which a second tap on one spot counts as half of a double tap.
BETWEEN_TAPS_MS = 500


class Thumb:
    """Taps and types on a page, and counts the taps."""

    def __init__(self, page):
        self.page = page
        self.taps = 0

    def tap(self, target):
        self.taps += 1
        target.tap()

    def first_question(self, game):
        """Follows the question that the home page has beside a game."""
        self.tap(self.page.locator(".editions li", has_text=game).locator(".first-question"))
        self.page.wait_for_load_state()

    def follow(self, name):
        self.tap(self.page.get_by_role("link", name=name).first)
        self.page.wait_for_load_state()

    def press(self, name):
        self.tap(self.page.get_by_role("button", name=name, exact=True))
        settle(self.page)
        self.page.wait_for_timeout(BETWEEN_TAPS_MS)

    def choose(self, name):
        self.tap(self.page.get_by_role("radio", name=name, exact=True))

    def enter(self, label, text):
        self.tap(self.page.get_by_label(label, exact=True))
        self.page.keyboard.type(text)


def settle(page):
    expect(page.locator(".widget.stale")).to_have_count(0)


def cut_network(page):
    page.route("**/resolve/**", lambda route: route.abort())


def restore_network(page):
    page.unroute("**/resolve/**")


def delay_replies(page):
    """Holds each of htmx's requests back for a second."""
    page.evaluate("""() => {
      const send = XMLHttpRequest.prototype.send;
      XMLHttpRequest.prototype.send = function (...body) {
        let isSent = false;
        const sendOnce = () => { if (!isSent) send.apply(this, body); isSent = true; };
        const timer = setTimeout(sendOnce, 1000);
        const abort = this.abort;
        this.abort = () => { clearTimeout(timer); sendOnce(); abort.call(this); };
      };
    }""")
