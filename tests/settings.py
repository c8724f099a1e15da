"""The site's own settings, pointed away from the data and servers of whoever runs the tests."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import quote

SCRATCH_DIR = tempfile.mkdtemp(prefix="wellworn-tests-")
atexit.register(shutil.rmtree, SCRATCH_DIR, ignore_errors=True)
ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"

for name in [name for name in os.environ if name.startswith(("WELLWORN_", "CELERY_", "PG"))]:
    del os.environ[name]
os.environ["WELLWORN_DATA_DIR"] = SCRATCH_DIR
if ON_POSTGRESQL:
    # Nothing listens here. A fixture fills in the address once it has started a server.
    os.environ["WELLWORN_DATABASE_URL"] = f"postgresql://wellworn@{quote(SCRATCH_DIR, safe='')}/postgres"
# Playwright keeps an event loop running in the thread of the tests.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from tracker.settings import *  # noqa: E402, F403
from tracker.settings import DATABASES  # noqa: E402

if not ON_POSTGRESQL:
    # A file, so that threads lock it as they do in real use.
    DATABASES["default"]["TEST"] = {"NAME": f"{SCRATCH_DIR}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client lists the static files. Sites that are run as processes keep the real setting.
WHITENOISE_AUTOREFRESH = True
