"""The site's settings."""

SECRET_KEY = "replaced at first start"
INSTALLED_APPS = ["campaign"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_TZ = True
