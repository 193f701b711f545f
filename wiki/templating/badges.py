"""The HTML of the badge that cites a ruling, in articles and in verdicts alike."""

from functools import lru_cache

from markupsafe import Markup

_BADGE = Markup(
    '<a class="badge {classes}" href="{url}" title="{title}">'
    '{label}<span class="badge-title">: {title}</span></a>'
)


@lru_cache(maxsize=1000)
def badge_html(url: str, title: str, authority: str, label: str, *, superseded: bool) -> Markup:
    """A link to the ruling at `url`. `label` is the game's own name for the ruling's authority."""
    classes = authority
    if superseded:
        classes = f"{authority} superseded"
        label = f"{label} (superseded)"
    return _BADGE.format(classes=classes, url=url, title=title, label=label)
