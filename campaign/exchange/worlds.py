"""A new campaign in another's world: its rules, places, map, pages and notes on places, and none of its play."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction

from campaign.campaigns import arriving, open_campaign
from campaign.exchange.archive.format import attachments
from campaign.ledger import write
from campaign.models import Campaign
from campaign.pages import Pages
from campaign.rules import limits
from campaign.rules.actor import COMMAND_LINE, ONLOOKER, Actor
from campaign.rules.links import linked_in, renamed, typed
from campaign.rules.names import kind_of, mint
from campaign.rules.notes import Note
from campaign.rules.secret_passages import closed, without_secrets
from campaign.search import Filters
from campaign.viewer import Viewer

Request = dict[str, Any]


def start_from(
    source: Campaign,
    name: str,
    actor: Actor = COMMAND_LINE,
    claim: Callable[[Campaign], object] = lambda campaign: None,
) -> Campaign:
    """All or nothing. `claim` runs in the transaction that makes the new campaign visible."""
    requests = list(_requests(Viewer.of(source, COMMAND_LINE)))
    with arriving(name, source.game) as campaign:
        write(campaign, actor, lambda draft: [draft.add(request) for request in requests])
        _copy_files(source, campaign)
        with transaction.atomic():
            open_campaign(campaign)
            claim(campaign)
    return campaign


def _requests(viewer: Viewer) -> Iterator[Request]:
    game, state = viewer.game, viewer.state
    usual = game.own_rules(game.state())
    for action, fields in game.own_rules(state).items():
        if differing := {name: value for name, value in fields.items() if value != usual[action][name]}:
            yield {"action": action} | differing
    # An id is made from that of the entry that brings its subject in, so the new ones are known beforehand.
    entries = {subject: secrets.token_hex(8) for subject in state.names if kind_of(subject) != "character"}
    ids = {subject: mint(kind_of(subject), entry) for subject, entry in entries.items()}
    for subject, request in game.world(viewer.deciding(), state, ids):
        yield request | ({"id": entries[subject]} if subject else {})
    yield from _texts(viewer, ids)


def _texts(viewer: Viewer, ids: Mapping[str, str]) -> Iterator[Request]:
    """Pages and notes. Threads are closed by play, so they come as plain notes. A character is linked to by name."""
    onlooker = Viewer.of(viewer.campaign, ONLOOKER)
    newcomer = onlooker.state

    def new_id(subject: str) -> str | None:
        return ids.get(viewer.state.canonical(subject))

    def link(subject: str) -> str | None:
        return new_id(subject) or viewer.state.names.get(viewer.state.canonical(subject))

    def link_in_public(subject: str) -> str | None:
        """The id of a hidden character means nobody in the new campaign, and reads as "someone"."""
        return link(subject) if new_id(subject) or newcomer.has(subject) else None

    def retyped(stored: str, name: Callable[[str], str | None], *, gm_only: bool) -> str:
        return typed(renamed(stored, (viewer.state if gm_only else newcomer).name_today), name, elsewhere=True)

    def would_name_a_secret(text: str) -> bool:
        linked = (name for name, is_id, _ in linked_in(without_secrets(text)) if is_id and not new_id(name))
        return any(viewer.state.has(each) and not newcomer.has(each) for each in linked)

    pages, known_to_the_table = Pages(viewer), viewer.deciding().described(viewer.state)
    public_pages = Pages(onlooker)
    for page, own in viewer.state.described().items():
        if name := new_id(page) if viewer.state.has(page) else page:
            is_unrevealed = viewer.state.has(page) and not viewer.deciding().has(page)
            public, secret, _ = pages.descriptions(page)
            shared = None if is_unrevealed else known_to_the_table.get(page)
            read_by_all = (public_pages.descriptions(page).public, *public_pages.displaced(page)) if shared else ()
            in_the_open = {item.id for item in read_by_all if item}
            for described, standing, gm_only in ((shared, public, False), (own, secret, True)):
                displaced = [item for item in pages.displaced(page) if (item.id not in in_the_open) == gm_only]
                told = [*filter(None, (standing, *displaced))]
                if described and (told or not gm_only or described != shared):
                    naming = link if gm_only else link_in_public
                    texts = [retyped(item.play.action.text, naming, gm_only=gm_only) for item in told]
                    facts = {"kind": described.kind, "aliases": described.aliases, "gm_only": gm_only}
                    yield from ({"action": "page", "name": name, "text": words} | facts for words in _as_one(texts))

    for item in chain.from_iterable(viewer.journal.all(Filters(kind=kind)) for kind in ("place", "entrance", "note")):
        play = item.play
        stored = play.action.text if isinstance(play.action, Note) else play.note
        text = retyped(stored, link, gm_only=item.gm_only)
        entrances = [subject for subject in play.names if kind_of(subject) == "entrance"]
        about = [new for subject in play.names if subject not in entrances and (new := new_id(subject))]
        if text and (about or any(map(new_id, item.about))) and not (item.retracted or item.role):
            if isinstance(play.action, Note):  # What it is about decides who may read it.
                about = [*filter(None, map(new_id, play.action.subjects))]
            # A note cannot be about an entrance, and under its place it would say where a Secret one is.
            text = "".join(f"{viewer.name(entrance)}: " for entrance in entrances) + text
            is_secret = item.gm_only or would_name_a_secret(stored) or not all(map(newcomer.has, entrances))
            yield {"action": "note", "text": text, "about": about, "gm_only": is_secret}


def _as_one(descriptions: list[str]) -> list[str | None]:
    """Those of merged pages. If they are too long for that, the first stands and the others are in the journal."""
    joined = "\n\n".join([*map(closed, descriptions[:-1]), *descriptions[-1:]])
    return [joined or None] if len(joined) <= limits.TEXT else [*reversed(descriptions)]


def _copy_files(source: Campaign, campaign: Campaign) -> None:
    for attachment in attachments.values():
        with TemporaryDirectory() as scratch:
            files = {}
            for name, content in attachment.pack(source).items():
                files[name] = Path(scratch, name)
                files[name].write_bytes(content)
            if files:
                attachment.unpack(campaign, files)
