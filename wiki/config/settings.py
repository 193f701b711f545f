"""Django's settings. What an operator can set is read in `environment.py`."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.http.request import split_domain_port

from resolver.limits import Limits
from wiki.accounts.limits import CommunityLimits
from wiki.articles.limits import ArticleLimits
from wiki.config import environment
from wiki.config.worker_policy import add_worker_policy
from wiki.mediawiki.limits import ImportLimits

_PACKAGE = Path(__file__).resolve().parent.parent
# templates/, static/ and fixtures/ are inside the package in a wheel, and beside it in a checkout.
_RESOURCES = _PACKAGE / "_bundled"
if not _RESOURCES.is_dir():
    _RESOURCES = _PACKAGE.parent

DATA_DIR = environment.data_folder()
STARTER_DIR = _RESOURCES / "fixtures"
TEMPLATE_DIR = _RESOURCES / "templates"
DOCS_DIR = _RESOURCES / "docs"
RESOLVER_LIMITS = environment.limits(Limits())
ARTICLE_LIMITS = environment.limits(ArticleLimits())
IMPORT_LIMITS = environment.limits(ImportLimits())
COMMUNITY_LIMITS = environment.limits(CommunityLimits())

SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = environment.switch("CHARGEWIKI_DEBUG")
LOGS_EVERY_REQUEST = environment.switch("CHARGEWIKI_ACCESS_LOG")
CACHES_PAGES = environment.switch("CHARGEWIKI_CACHE", default=not DEBUG)

SITE_URL = environment.site_url()
PROXIES = environment.proxies()
_IS_HTTPS = SITE_URL.startswith("https:") and bool(PROXIES)
ALLOWED_HOSTS = environment.words("CHARGEWIKI_HOSTS")
if not ALLOWED_HOSTS and _IS_HTTPS:
    ALLOWED_HOSTS = [split_domain_port(urlsplit(SITE_URL).netloc)[0]]
elif not ALLOWED_HOSTS:
    # Phones at a club reach the server by whatever address it has. No mailed link is built from it.
    ALLOWED_HOSTS = ["*"]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _IS_HTTPS
SECURE_HSTS_SECONDS = 365 * 86400 if _IS_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = environment.switch("CHARGEWIKI_HSTS_SUBDOMAINS", default=True)
SECURE_HSTS_PRELOAD = SECURE_HSTS_INCLUDE_SUBDOMAINS

_SMTP = environment.smtp(SITE_URL)
SENDS_MAIL = bool(_SMTP.host)
EMAIL_HOST = _SMTP.host
EMAIL_PORT = _SMTP.port
EMAIL_HOST_USER = _SMTP.user
EMAIL_HOST_PASSWORD = _SMTP.password
EMAIL_USE_TLS = _SMTP.starttls
EMAIL_USE_SSL = _SMTP.tls
DEFAULT_FROM_EMAIL = _SMTP.sender
EMAIL_TIMEOUT = 5

INSTALLED_APPS = [
    "wiki.config",
    "wiki.caching",
    "wiki.search",
    "wiki.articles",
    "wiki.accounts",
    "wiki.profiles",
    "wiki.rulebooks",
    "wiki.widgets",
    "wiki.uploads",
    "wiki.community",
    "wiki.mediawiki",
    "wiki.jobs",
    "wiki.catalogues",
    "wiki.submissions",
    "wiki.api",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "csp",
    "django_htmx",
    "django_http_compression",
    "django_tasks",
    "django_tasks_db",
    "markdownx",
    "ninja",
]

MIDDLEWARE = [
    "wiki.config.middleware.health_check",
    "wiki.config.middleware.request_log",
    "wiki.config.middleware.strip_nul",
    "wiki.config.middleware.body_size_limit",
    "wiki.config.middleware.DatabaseErrorMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "wiki.views.caching.page_cache.PageCacheMiddleware",
    "django_http_compression.middleware.HttpCompressionMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "wiki.config.rate_limit.api_request_limit",
    "csp.middleware.CSPMiddleware",
    "wiki.views.posting.double_submit.DoubleSubmitMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "wiki.config.rate_limit.cost_limit",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "wiki.config.middleware.mail_after_changes",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "wiki.config.urls"
WSGI_APPLICATION = "wiki.config.wsgi.application"
APPEND_SLASH = False

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATE_DIR],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["wiki.templating.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "wiki.views.responses.site_context",
            ],
        },
    }
]

DATABASES = {"default": environment.database(DATA_DIR)}
DATABASE_LABEL = "DATABASE_URL" if "HOST" in DATABASES["default"] else str(DATA_DIR)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}

# Django's cache holds only the rate limit's counters. Pages are cached by `wiki.caching`.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}

USE_I18N = False
TIME_ZONE = "UTC"

# A list of 200 records sends several fields for each; the situation's own size limit bounds it.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
# Well above the article limit, so that an article over it comes back in the form.
DATA_UPLOAD_MAX_MEMORY_SIZE = 25 * ARTICLE_LIMITS.article_bytes

MEDIA_ROOT = DATA_DIR / "uploads"
STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [_RESOURCES / "static"]
STORAGES = {
    "default": environment.storage(),
    "staticfiles": {"BACKEND": "wiki.config.static_storage.StaticStorage"},
}
WHITENOISE_USE_FINDERS = True
WHITENOISE_ADD_HEADERS_FUNCTION = add_worker_policy

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
CSRF_FAILURE_VIEW = "wiki.views.responses.csrf_failure"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"

# A games club shares one address, so the lock is on the name and the address together.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "wiki.accounts.lockout.lockout_username"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_VERBOSE = False

CORS_ALLOW_ALL_ORIGINS = True
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_METHODS = ["GET", "POST"]
CORS_EXPOSE_HEADERS = ["Retry-After"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF],
        "connect-src": [SELF],
        "manifest-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

MARKDOWNX_EDITOR_RESIZABLE = False

# Django's own default logs nothing once DEBUG is off.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s [%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "wiki": {"level": "INFO"},
        # The request log has these already, in a line each.
        "django.request": {
            "level": "ERROR",
            "filters": [lambda record: getattr(record, "status_code", 0) != 503],
        },
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "django.security.RequestDataTooBig": {"level": "CRITICAL"},
    },
}
