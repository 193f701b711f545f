from functools import lru_cache

from django.urls import reverse


@lru_cache(maxsize=4000)
def url_of(name: str, *arguments: str | int) -> str:
    """`reverse`, for an address that one page may ask for by the hundred."""
    return reverse(name, args=arguments)
