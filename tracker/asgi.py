"""The site as an ASGI application. Django runs as WSGI on a few threads, which is faster than its ASGI handler."""

import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from tracker.hosting.bodies import WholeBodies
from tracker.hosting.environment import THREADS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tracker.settings")

django: Any = get_wsgi_application()

from tracker.live.streams import Streams  # noqa: E402 (It needs the models, which have only now been loaded.)

application: Any = Streams(WholeBodies(WSGIMiddleware(django, workers=THREADS)))
