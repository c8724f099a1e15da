"""The stretches into which a game divides a session, such as its turns."""

from collections.abc import Sequence
from itertools import groupby

from campaign.journal import JournalItem
from campaign.rules.decider import evolve
from campaign.rules.play import Voice
from campaign.viewer import Viewer

Parts = list[tuple[str, list[JournalItem]]]


def in_parts(viewer: Viewer, lines: Sequence[JournalItem], *, newest_first: bool) -> Parts:
    """Lines that follow one another in the story, under the heading of each part. Those in none have a blank one."""
    part = viewer.game.recap.part
    if not (part and lines):
        return [("", list(lines))]
    story = lines[::-1] if newest_first else lines
    state, voice, headings = viewer.before(story[0].id).state.copy(), Voice(viewer.now.name), {}
    for item in story:
        if not item.retracted:
            evolve(state, item.events)
        headings[item.id] = part(state, voice)
    return [(heading, list(group)) for heading, group in groupby(lines, lambda item: headings[item.id])]
