"""URL reversing with a cache."""

from functools import lru_cache

from django.urls import reverse


@lru_cache(maxsize=4000)
def url_of(name: str, *arguments: str | int) -> str:
    """The address of a named route. Quicker than `reverse` on a page with hundreds of links."""
    return reverse(name, args=arguments)
