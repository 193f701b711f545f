"""Template tags for links that bring a reader back after signing in."""

from django.http import HttpRequest
from django.template import Library
from django.utils.html import format_html
from django.utils.safestring import SafeString

from wiki.accounts.returning import next_address, url_with_next

register = Library()

# Nobody wants to come back to these pages, so they pass on the `next` that they were given.
_WAYS_IN = {"sign-in", "sign-up", "reset", "reset-confirm", "first-administrator"}


@register.simple_tag
def sign_in_link(request: HttpRequest) -> SafeString:
    """The "Sign in" link, which leads back to this page with its query string."""
    route = request.resolver_match
    if route and route.url_name in _WAYS_IN:
        return format_html('<a href="{}">Sign in</a>', onward_url(request, "sign-in"))
    url = url_with_next("sign-in", request.get_full_path())
    return format_html('<a href="{}" rel="nofollow" data-returns-here>Sign in</a>', url)


@register.simple_tag
def onward_url(request: HttpRequest, route: str) -> str:
    """A route's URL with this request's `next`."""
    return url_with_next(route, next_address(request))
