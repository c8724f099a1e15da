"""Record…: every action that someone may record, in groups, with the likely ones first."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from campaign.rules import limits
from campaign.rules.names import fold
from campaign.rules.refusals import UNSTORABLE
from campaign.viewer import Viewer
from tracker.games.seam import Menu, pages_for
from tracker.play.rights import offers
from tracker.web.access import CampaignRequest, member_view

MOST_LIKELY = 4
RECENT_ENTRIES = 30
OTHERS = "In play"
SHARED: Menu = {
    "People": {
        "character": "new add edit pc npc guide hireling",
        "retire": "died death killed left",
        "return": "back raised resurrected",
    },
    "The record": {
        "note": "thread preparation secret",
        "close": "done finish",
        "page": "description wiki lore person faction thing rumour",
        "session": "new next evening",
        "rename": "spelling",
        "merge": "duplicate",
        "rulings": "rules",
    },
}


class Choice(NamedTuple):
    action: str
    title: str
    help: str
    other_words: str


def groups_for(viewer: Viewer) -> dict[str, list[Choice]]:
    """The game's own groups come first, after one for any action that nobody has placed."""
    rules, can = viewer.game.rule_named, offers(viewer)
    own = pages_for(viewer.game.key).menu
    places: dict[str, Mapping[str, str]] = {OTHERS: {}, **{group: own[group] for group in own if group not in SHARED}}
    places |= {group: {**actions, **own.get(group, {})} for group, actions in SHARED.items()}
    placed = {action for actions in places.values() for action in actions}
    places[OTHERS] = {**places[OTHERS], **{action: "" for action in rules if action not in placed}}
    return {
        group: [
            Choice(action, rules[action].title, rules[action].action.__doc__ or "", words)
            for action, words in actions.items()
            if can.get(action)
        ]
        for group, actions in places.items()
    }


def unused(viewer: Viewer) -> set[str]:
    """The actions that there is nothing yet to use on."""
    state = viewer.state
    shared = {
        "close": state.threads,
        "return": any(each.retired for each in state.characters.values()),
        "merge": len(state.every("place")) > 1 or len(state.characters) > 1,
    }
    return {*pages_for(viewer.game.key).unused(viewer), *(action for action, use in shared.items() if not use)}


def likeliest(viewer: Viewer, choices: Iterable[Choice]) -> list[Choice]:
    """What the state of play calls for, and then what this table has lately recorded most."""
    recent = viewer.journal.latest(RECENT_ENTRIES)
    habits = Counter(item.action for item in recent if not item.retracted).most_common()
    ranked = dict.fromkeys([*pages_for(viewer.game.key).likely(viewer), *(action for action, _ in habits)])
    offered = {choice.action: choice for choice in choices}
    return [offered[action] for action in ranked if action in offered][:MOST_LIKELY]


def matching(choices: list[Choice], letters: str) -> list[Choice]:
    """By the beginnings of words: of titles, then of other words for the same, and only failing both, of the help."""
    wanted = _words(letters)

    def among(texts: Iterable[str]) -> list[Choice]:
        pairs = zip(choices, map(_words, texts), strict=True)
        return [choice for choice, words in pairs if all(any(w.startswith(each) for w in words) for each in wanted)]

    by_name = among(each.title for each in choices)
    by_name += among(f"{each.title} {each.action} {each.other_words}" for each in choices)
    return list(dict.fromkeys(by_name)) or among(f"{each.title} {each.help}" for each in choices)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


@member_view
@require_safe
def choose(request: CampaignRequest) -> HttpResponse:
    viewer, letters = request.viewer, UNSTORABLE.sub("", request.GET.get("q", ""))[: limits.NAME].strip()
    groups = groups_for(viewer)
    choices = list(chain.from_iterable(groups.values()))
    context: dict[str, object] = {"letters": letters, "any_offered": bool(choices)}
    if letters:
        context["found"] = found = matching(choices, letters)
        # Typing asks through htmx, and Enter as any form does.
        if len(found) == 1 and not request.htmx:
            return redirect("act", viewer.campaign.slug, found[0].action)
    else:
        idle = unused(viewer)
        shown = {group: [each for each in listed if each.action not in idle] for group, listed in groups.items()}
        context["groups"] = [(group, listed) for group, listed in shown.items() if listed]
        context["likely"] = likeliest(viewer, chain.from_iterable(shown.values()))
    return render(request, "play/actions.html", context)
