"""Short links, for a permalink that is too long for a QR code."""

from django.db import transaction

from wiki.accounts.throttle import throttle
from wiki.widgets.form.state import SAVED
from wiki.widgets.models import SavedSituation
from wiki.widgets.permalinks import Permalinks


def find_short_query(links: Permalinks) -> str:
    """The query of the permalink's short link, or blank if it needs none or has none yet."""
    if not links.is_too_long_to_share:
        return ""
    digest = SavedSituation.from_query(links.permalink).digest
    if not SavedSituation.objects.filter(pk=digest).exists():
        return ""
    return f"{SAVED}={digest}"


@transaction.atomic
def save_short_query(links: Permalinks, address: str) -> str:
    """Stores the permalink, and returns its short link's query. Raises `ThrottledError`."""
    throttle("shares", address)
    saved = SavedSituation.from_query(links.permalink)
    # Another request may be saving the same situation.
    SavedSituation.objects.bulk_create([saved], ignore_conflicts=True)
    return f"{SAVED}={saved.digest}"
