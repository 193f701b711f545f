"""The limits on an article, and the error for a change that is refused."""

from dataclasses import dataclass


class ArticleError(Exception):
    """A change to an article is refused, and the message says why."""


@dataclass(frozen=True)
class ArticleLimits:
    article_bytes: int = 200 * 1024
    list_nesting: int = 15
    include_depth: int = 5
    includes: int = 100
    widgets: int = 20
    expanded_bytes: int = 1024 * 1024

    @property
    def stored_bytes(self) -> int:
        """The longest text that is shown. An import may store one that is as long as a page."""
        return max(self.article_bytes, self.expanded_bytes)


def size_text(size: int) -> str:
    """A number of bytes in words, such as "10 MB"."""
    for unit, unit_bytes in (("GB", 1024**3), ("MB", 1024**2)):
        if size % unit_bytes == 0:
            return f"{size // unit_bytes} {unit}"
    return f"{size / 1024:g} KB"
