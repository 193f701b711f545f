"""The WSGI application, for `serve` or for any other server."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from wiki.config.server.charsets import utf8_only
from wiki.config.server.proxies import behind_proxies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "wiki.config.settings")

application = behind_proxies(utf8_only(get_wsgi_application()), settings.PROXIES)
