"""Drives a draft's pages as a browser would."""

from tests.support.site import WARMACHINE


class Drafting:
    def __init__(self, client, game=WARMACHINE, url=None):
        """Starts a draft, unless it is given the address of one."""
        self.client = client
        self.url = url or client.post(f"{game}/drafts").url

    def get(self, end="", **query):
        return self.client.get(self.url + end, query)

    def item(self, section, old=None, **changes):
        """Saves an item's form with some fields changed. Returns the page that follows."""
        page = self.get(f"/{section}/edit", **({"name": old} if old else {}))
        form = {field.name: field.value() for field in page.context["form"] if field.value()}
        form |= {"version": page.context["draft"].version, **changes}
        return self.client.post(page.wsgi_request.get_full_path(), form, follow=True)

    def text(self, change):
        page = self.get("/text")
        form = {"body": change(page.context["text"]), "version": page.context["draft"].version}
        return self.client.post(f"{self.url}/text", form, follow=True)

    def review(self, page=None, **form):
        context = (page or self.get("/review")).context
        form = {"version": context["draft"].version, "seen": context["seen"], **form}
        form["rulings"] = context["rulings"]
        return self.client.post(f"{self.url}/review", form, follow=True)

    def publish(self, page=None):
        return self.review(page, publish="", note="A change.")
