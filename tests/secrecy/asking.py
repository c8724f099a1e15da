"""Asks the site things without changing it, and reduces each reply to what a reader could learn from it."""

import re
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile

from django.db import transaction

from tests.accounts.seats import client_for
from tracker.api.tokens import make_token

# Drawn at random for every reply.
RANDOM = re.compile(r'(?<=name="csrfmiddlewaretoken" value=")\w+|(?<=name="entry_id" value=")\w+')


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Asker:
    """A member's browser, and their program with a token."""

    def __init__(self, member):
        self.client = client_for(member, headers={"Authorization": f"Bearer {make_token(member, 'Script')}"})

    def ask(self, method, address, *arguments, **options):
        cookies = self.client.cookies.copy()
        with undone():
            reply = getattr(self.client, method)(address, *arguments, **options)
            reply.words = _words(reply)
        self.client.cookies.clear()
        self.client.cookies.update(cookies)
        return reply


def _words(reply):
    body = reply.getvalue()
    if body.startswith(b"PK"):
        with ZipFile(BytesIO(body)) as workbook:
            # Its properties hold the time of writing.
            body = b"".join(workbook.read(part) for part in workbook.namelist() if not part.startswith("docProps"))
    headers = {name: value for name, value in reply.headers.items() if name not in ("Content-Length", "Expires")}
    return RANDOM.sub("", f"{reply.status_code} {headers}\n{body.decode(errors='replace')}")
