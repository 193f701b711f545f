"""What lets a browser install the site as an app."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static

from wiki.accounts.models import Site
from wiki.templating.urls import url_of
from wiki.views.access import checked_view

_ICON_SIZES = (192, 512)


@checked_view()
def service_worker(request: HttpRequest) -> HttpResponse:
    """A service worker covers only the addresses below its own, so this one line is at the top."""
    script = f'import "{static("js/offline/service-worker.js")}";\n'
    return HttpResponse(script, content_type="text/javascript")


@checked_view()
def manifest(request: HttpRequest) -> HttpResponse:
    name = Site.get().name or "Chargewiki"
    icons = []
    for size in _ICON_SIZES:
        icon = {"src": static(f"icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        icons += [icon | {"purpose": purpose} for purpose in ("any", "maskable")]
    content = {
        "name": name,
        "short_name": name,
        "start_url": url_of("home"),
        "display": "standalone",
        "background_color": "#faf7f1",
        "theme_color": "#1f5673",
        "icons": icons,
    }
    return JsonResponse(content, content_type="application/manifest+json")
