"""Pages as they are pushed and as they are fetched, made comparable."""

import math
import re
from unittest.mock import patch

from campaign.rules.actor import ONLOOKER
from tests.accounts.seats import client_for
from tests.secrecy.asking import RANDOM
from tracker.live.drawing import LINE_END, Screen, draw_table, sittings

# The last is for a region outside `main`, which a pushed page must have too.
LIVE = re.compile(r'<title>.*?</title>|<meta name="live".*?>|<main.*</main>|<[^<>]* data-live.*?</h1>|data-live', re.S)


class Device:
    def __init__(self, member):
        self.member, self.client = member, client_for(member)

    def screen(self, address):
        actor = ONLOOKER.id if "/display/" in address else self.member.actor_id
        return Screen(self.member.pk, actor, self.client.session.session_key, f"http://testserver{address}")

    def fetched(self, address):
        return live_parts(self.client.get(address).text)


def pushed(screens):
    """Drawn together, in this order, however slow the machine. None for a page that is not pushed."""
    with patch("tracker.live.drawing.SECONDS_FOR_A_TABLE", math.inf):
        drawings = draw_table(sittings(screens).items())
    return [LINE_END.join(drawings[screen].lines) if drawings.get(screen) else None for screen in screens]


def live_parts(html):
    """All that static/js/regions.js takes from a fresh copy of a page, less its forms' tokens."""
    return LIVE.findall(RANDOM.sub("", html))
