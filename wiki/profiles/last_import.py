"""What an import last gave a profile, which tells an editor's work from the import's."""

from django.db.models import Q

from wiki.articles.models import Article
from wiki.profiles.models import LastImport


def last_imported(article: Article) -> dict[str, str]:
    """The details that the last import gave, or else a game's folder. Empty if neither has."""
    if hasattr(article, "last_import"):
        return dict(article.last_import.details)
    published = article.revisions.filter(number__gt=0, is_hidden=False, author_name="")
    revision = published.filter(Q(number=1) | ~Q(origin="")).first()
    return dict(revision.details) if revision else {}


def public_last_import(article: Article) -> dict[str, str]:
    """`last_imported`, for an export or a copy. Empty if a hidden revision may hold any of it."""
    if article.revisions.filter(is_hidden=True, author_name="").exists():
        return {}
    return last_imported(article)


def remember_import(article: Article, details: dict[str, str]) -> None:
    LastImport.objects.update_or_create(article=article, defaults={"details": details})
