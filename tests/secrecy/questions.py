"""Everything that a curious player might ask, hidden ids and half-guessed names included."""

from urllib.parse import urlencode

from django.urls import reverse

from campaign.rules.game import get_game
from tests.secrecy.routes import OPEN_TO, addresses, every_route
from tests.secrecy.stories import (
    CANARY,
    FRIEND,
    HERO,
    HIDDEN_CHARACTER,
    HIDDEN_PLACE,
    LAIR,
    OPEN_PLACE,
    OTHER_PLACE,
    VILLAIN,
)

NOBODYS = "00000000-0000-0000-0000-000000000000"
PREFIX, NEAR_MISS = CANARY[:5], LAIR.replace("pp", "p")
PATH = f"{OPEN_PLACE},{OTHER_PLACE}"
TRIP = {"who": HERO, "miles": 1}
SEARCHES = [{"q": PREFIX}, {"q": "ferryman"}]
SAYINGS = [{"q": words} for words in ("lost", "waited", "left bank", "closed", "secret place", "amiel trusts")]

QUERIES = {
    "dashboard": [{"did": "held"}, {"did": "x", "as": "reveal", "of": "plot"}, {"who": HIDDEN_CHARACTER}],
    "places": [*SEARCHES, {"known_to": FRIEND}, {"known_to": HIDDEN_CHARACTER}],
    "pages": [*SEARCHES, {"session": 1}, {"entry": "held"}],
    "page": [*({"name": name} for name in ("Guild", "Otho", NEAR_MISS, HIDDEN_PLACE)), {"name": "Guild", "session": 2}],
    "paths": [*SEARCHES, {"who": FRIEND}],
    "map": [{"wear": FRIEND}, {"wear": HIDDEN_CHARACTER}, {"session": 1}, {"entry": "held"}, {"tool": "pins"}],
    "planner": [
        *(TRIP | {"to": to} for to in (OPEN_PLACE, HIDDEN_PLACE, NEAR_MISS)),
        {"who": [FRIEND, HIDDEN_CHARACTER], "from": OTHER_PLACE, "to": OPEN_PLACE},
        {"who": FRIEND, "from": OTHER_PLACE, "to": OPEN_PLACE},
    ],
    "sewers-spaces": SEARCHES,
    "sewers-space": [{"name": NEAR_MISS}, {"name": "Sewage Exhaust"}, {"name": "Cesspool"}],
    "journal": [
        *SEARCHES,
        *SAYINGS,
        *({"character": who} for who in (HERO, FRIEND, HIDDEN_CHARACTER)),
        {"place": HIDDEN_PLACE},
        {"path": f"{OPEN_PLACE},{HIDDEN_PLACE}"},
        {"path": PATH, "character": HERO, "counted": 1},
        *({"after": entry} for entry in ("played", "held")),
        {"kind": "note"},
        {"session": 1},
        {"disputed": 1},
    ],
    "export": [{"secrets": 1}],
    "print-campaign": [{"secrets": 1}],
    "print-session": [{"secrets": 1}],
    "download": [
        *({"format": each} for each in ("csv", "xlsx", "markdown", "vault", "html", "archive")),
        {"format": "csv", "sheet": "paths"},
        {"format": "markdown", "secrets": 1},
    ],
    "api:read_state": [{"session": 1}, {"entry": "played"}, {"entry": "held"}],
    "api:read_journal": [
        {"limit": 3},
        {"limit": 2, "order": "newest"},
        {"cursor": "held"},
        {"search": PREFIX},
        *({"about": name} for name in ("Amiel", "Brune", NEAR_MISS, VILLAIN)),
    ],
}
FORM_QUERIES = [
    *(TRIP | {"to": to} for to in (OPEN_PLACE, HIDDEN_PLACE, NEAR_MISS, PREFIX)),
    TRIP | {"who": [HERO, FRIEND], "navigator": FRIEND, "to": OPEN_PLACE},
    TRIP | {"to": OPEN_PLACE, "before": "played"},
    TRIP | {"to": OPEN_PLACE, "before": "held"},
    TRIP | {"to": OPEN_PLACE, "gm_only": "true"},
]
ACTIONS = {
    "catacombs": [
        *(
            {"action": "trip", "who": HERO, "to": to, "total": 15, "feet": 9, "miles": 1}
            for to in (NEAR_MISS, HIDDEN_PLACE)
        ),
        {"action": "trip", "who": HERO, "to": OPEN_PLACE, "total": 15, "feet": 9},
        {"action": "trip", "who": [HERO, FRIEND], "navigator": FRIEND, "to": OPEN_PLACE, "total": 15, "feet": 9},
        {"action": "recall", "who": HERO, "place": HIDDEN_PLACE, "total": 40},
        *({"action": "place", "name": name} for name in (NEAR_MISS, LAIR, VILLAIN)),
        {"action": "bearings", "who": HERO, "total": 20},
    ],
    "sewers": [
        *({"action": "take", "who": HERO, "objects": each} for each in ("Sword", "Xanthipe Ring")),
        {"action": "browse", "who": HERO, "objects": ["Map", "Rope"]},
        {"action": "stench", "who": HERO, "change": 1},
        {"action": "move", "who": HERO, "to": NEAR_MISS},
        {"action": "climb", "who": HIDDEN_CHARACTER},
    ],
}
NOTE = {"about": [HIDDEN_PLACE, HIDDEN_CHARACTER], "text": f"[[{HIDDEN_PLACE}]] and [[{HIDDEN_CHARACTER}]]"}
CORRECTIONS = [{"action": "undo", "entry": entry} for entry in ("held", "played", "own")]


def questions(campaign):
    """Each is the arguments of `Asker.ask`, and its options."""
    slug, game = campaign.slug, get_game(campaign.game)
    samples = {
        "slug": [slug],
        "action": list(game.actions),
        "who": [HERO, FRIEND, HIDDEN_CHARACTER],
        "place_id": [OPEN_PLACE, HIDDEN_PLACE],
        "other_id": [OTHER_PLACE],
        "entry": ["played", "mistake", "held", "lair", "own"],
        "number": [1, 2],
        "job_id": [NOBODYS],
        "token_id": [0],
        "key": ["nothing"],
        "size": ["small"],
        "part": ["encounters"],
    }
    for name, parameters in every_route():
        if OPEN_TO[name] in ("member", "token") or name == "campaigns":
            for address in addresses(name, parameters, samples):
                is_trip_form = name == "refresh-form" and "/trip/" in address
                for query in [{}, *(FORM_QUERIES if is_trip_form else QUERIES.get(name, ()))]:
                    yield ("get", f"{address}?{urlencode(query, doseq=True)}"), {}
    yield ("get", reverse("act", args=[slug, "note"]), NOTE), {}
    yield ("get", f"{reverse('act', args=[slug, 'note'])}?summary=true"), {}
    for action in [*ACTIONS[game.key], *CORRECTIONS, {"action": "note", "text": NOTE["text"], "thread": True}]:
        address = reverse("api:record_an_action", args=[slug])
        yield ("post", address, action | {"id": "asked"}), {"content_type": "application/json"}
        sheet = {"HX-Request": "true", "HX-Target": "outcome"}
        yield (
            ("post", reverse("act", args=[slug, action["action"]]), action | {"entry_id": "asked"}),
            {"headers": sheet},
        )


def answers(asker, campaign):
    return {str(question): asker.ask(*question, **options).words for question, options in questions(campaign)}
