"""The site's settings. All that a host can change comes from the environment: see docs/reference/hosting.md."""

from datetime import timedelta
from pathlib import Path

from csp.constants import NONE, SELF

from tracker.hosting import environment

DATA_DIR = environment.data_folder()
PUBLIC_URL = environment.public_url()
REDIS_URL = environment.redis_url()
TRUSTED_PROXIES = environment.setting("TRUSTED_PROXIES") or "127.0.0.1,::1"

DEBUG = False
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "tracker.urls"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "template_partials.apps.SimpleAppConfig",
    "campaign",
    "campaign.jobs",
    "tracker",
    "tracker.accounts",
    "tracker.api",
    "tracker.discord",
    "tracker.exports",
    "tracker.imports",
    "tracker.games.catacombs.maps",
]

MIDDLEWARE = [
    "tracker.hosting.middleware.answer_health",
    "django.middleware.security.SecurityMiddleware",
    "tracker.hosting.middleware.CompressText",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "tracker.hosting.middleware.keep_private",
    "tracker.hosting.middleware.refuse_oversized",
    "tracker.hosting.middleware.explain_wrong_method",
    "tracker.hosting.middleware.Sessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]

# Templates and static files: the wheel carries them inside this package, and a checkout has them beside it.

PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR.parent if (PACKAGE_DIR.parent / "manage.py").exists() else PACKAGE_DIR / "assets"

TEMPLATE_LOADERS = ["django.template.loaders.filesystem.Loader", "django.template.loaders.app_directories.Loader"]
TEMPLATES = [
    {
        "BACKEND": "tracker.web.design.Templates",
        "NAME": "django",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "builtins": [
                "template_partials.templatetags.partials",
                "tracker.web.design",
                "tracker.history.notes",
                "tracker.history.pages",
                "tracker.history.tags",
                "tracker.play.tags",
            ],
            "libraries": {"live": "tracker.live.views", "sharing": "tracker.accounts.sharing"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "tracker.web.access.campaign_context",
            ],
            "loaders": [
                ("template_partials.loader.Loader", [("django.template.loaders.cached.Loader", TEMPLATE_LOADERS)])
            ],
        },
    }
]
FORM_RENDERER = "tracker.web.design.Renderer"
CHRONICLE_WRITER = "tracker.exports.offline.write_chronicle"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "media"

# Limits

MAX_REQUEST_BYTES = 100 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
DATA_UPLOAD_MAX_NUMBER_FILES = 5

# People

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "campaigns"

COOKIE_PREFIX = environment.cookie_prefix(SECRET_KEY)
CSRF_COOKIE_NAME = f"{COOKIE_PREFIX}-csrf"
MESSAGE_STORAGE = "tracker.hosting.middleware.Messages"
SESSION_COOKIE_NAME = f"{COOKIE_PREFIX}-session"
SESSION_COOKIE_AGE = 400 * 24 * 60 * 60  # The longest that browsers keep a cookie.

AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = ["ip_address", "username"]
AXES_LOCKOUT_CALLABLE = "tracker.accounts.views.locked_out"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "current_password", "next"]

# Security

HTTPS = PUBLIC_URL.startswith("https://")
ALLOWED_HOSTS = environment.allowed_hosts(PUBLIC_URL)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "tracker.web.errors.csrf_failure"
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if HTTPS else None
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if HTTPS else 0
# These ask for `includeSubDomains` and `preload`, which would bind the other sites of the host's domain.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Over plain HTTP a browser ignores this header, and reports an error for it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "tracker.hosting.logs.WithoutSecrets", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
