"""A widget's `Addresses`, from the site's named routes."""

from collections.abc import Callable
from dataclasses import dataclass

# Every route that a widget, a profile or a typed situation links to.
ARGUMENT_COUNTS = {
    "ability": 2,
    "army": 1,
    "article": 2,
    "count-left-out": 1,
    "new-report": 2,
    "resolver": 2,
    "rule": 2,
    "ruling": 2,
    "search": 0,
    "share-widget": 2,
}


@dataclass(frozen=True)
class Routes:
    """`url_of` takes a route's name and its arguments. With `draft_pk`, a draft is being tried."""

    slug: str
    url_of: Callable[..., str]
    draft_pk: int | None = None

    def question(self, question_id: str) -> str:
        if self.draft_pk is not None:
            return self.url_of("draft-try", self.slug, self.draft_pk, question_id)
        return self.url_of("resolver", self.slug, question_id)

    def question_in_edition(self, slug: str, question_id: str) -> str:
        return self.url_of("resolver", slug, question_id)

    def share(self, question_id: str) -> str:
        return self.url_of("share-widget", self.slug, question_id)

    def report(self, question_id: str) -> str:
        return self.url_of("new-report", self.slug, question_id)

    def left_out_names(self) -> str:
        return self.url_of("count-left-out", self.slug)

    def army(self) -> str:
        return self.url_of("army", self.slug)

    def ability(self, ability_id: str) -> str:
        return self.url_of("ability", self.slug, ability_id)

    def rule(self, rule_id: str) -> str:
        return self.url_of("rule", self.slug, rule_id)

    def ruling(self, key: str) -> str:
        return self.url_of("ruling", self.slug, key)
