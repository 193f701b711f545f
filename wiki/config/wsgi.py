"""The WSGI application, for `serve` or for any other server."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from wiki.config.proxies import behind_proxies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "wiki.config.settings")

application = behind_proxies(get_wsgi_application(), settings.PROXIES)
