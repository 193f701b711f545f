"""Readies a process for forking. What it has imported and compiled by then, its workers share."""

import gc
from urllib.parse import urlsplit

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.test import RequestFactory

from wiki.articles.models import Article, Kind


def warm(application: WSGIHandler) -> None:
    """The home page compiles every game's rulebook."""
    site = urlsplit(settings.SITE_URL).netloc
    host = site or settings.ALLOWED_HOSTS[0].replace("*", "localhost").lstrip(".")
    samples = (Article.objects.published().filter(kind=k).order_by("pk").first() for k in Kind)
    paths = [each.get_absolute_url() for each in samples if each]
    for path in ["/", "/sign-in", "/search?q=charge", *paths]:
        request = RequestFactory().get(path, secure=True, headers={"Host": host})
        application.get_response(request)
    # At Python's default of 700 the collector keeps going over a verdict's short-lived objects,
    # and over Django itself. Much above this, the garbage shows in a worker's memory.
    gc.collect()
    gc.freeze()
    gc.set_threshold(3000)
