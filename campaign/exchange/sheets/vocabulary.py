"""The words that a game's sheets may use for its actions, their fields and their values."""

import importlib
import importlib.util
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from campaign.exchange.sheets.cells import (
    NO,
    is_forgotten,
    read_exact_names,
    read_record,
    read_total,
    read_yes_or_no,
)
from campaign.exchange.sheets.files import MAX_VALUE
from campaign.rules.fields import Field, fields_of
from campaign.rules.game import Game
from campaign.rules.names import fold, fold_name
from campaign.rules.parsing import Envelope
from campaign.rules.prose import listed
from campaign.rules.quantities import UNITS, Unreadable, read_number
from campaign.rules.sheet_hints import SheetHints
from campaign.rules.state import State

# Where two columns claim one field, the heading that comes first here has it.
HEADINGS = {
    "action": "event, what, type, kind, activity, what happened, entry type",
    "session": "session number, session no, session nr, sess, episode, evening, game session",
    "date": "real date, session date, played, played on, date played, when, irl date, real world date",
    "title": "session title, session name",
    "game_date": "in game date, date in game, date in the game, world date, game day",
    "who": "characters, character, pcs, pc, party, party members, members, names, group, players, player",
    "note": "notes, comment, comments, remark, remarks, description, details, what happened, event, what, "
    "content, contents, message, body",
    "about": "subject, subjects, concerns",
    "thread": "open thread",
    "npc": "is npc, played by gm, played by the gm",
    "gm_only": "secret, hidden, private, gm, dm only",
    "overrule": "overruled, override, overrule reason",
}
ACTION_WORDS = {
    "session": "new session, start session",
    "note": "notes, comment",
    "close": "closed, close thread, resolved",
    "character": "pc, new character",
    "retire": "retired",
}
GM_NOTE = "gm_note"  # a column that is no action's field: each of its cells becomes a GM-only note
SHARED_FIELDS = (GM_NOTE, "gm_only")  # Several columns may hold each, since leaving one out could publish a secret.
SECRECY = re.compile(
    r"\b(?:[gd]m(?:s|only|notes?)?|mj|game ?master|dungeon ?master|referee|keeper|secrets?|secretly|hidden|hide"
    r"|private|confidential|spoilers?|behind the screen|not? (?:\w+ ){0,2}(?:players?|pcs?|public|share|shared|read))\b"
)
ONLY_SECRECY = re.compile(r"(?:(?:is|it|row|entry|only|eyes|for|from|the|players?|party|table|y|n|yes|no)\b| )*")
# Words for an action that also say one of its fields.
IMPLYING = {
    **dict.fromkeys(("died", "death", "dead", "killed"), ("retire", {"how": "died"})),
    **dict.fromkeys(("npc", "guide", "hireling"), ("character", {"npc": "yes"})),
    "thread": ("note", {"thread": "yes"}),
}
VALUE_WORDS = {"how": {"died": "dead, death, killed", "left": "retired, gone"}}
STAND_INS = {
    "note": {"note": "text"},
    "character": {"who": "name"},
    "close": {"note": "entry", "text": "entry"},
    "retire": {"name": "who"},
    "return": {"name": "who"},
}
UNNAMED_ACTIONS = ("session", "note", "character", "place")  # which a row can be without saying so
FILLER = {"the", "name", "type", "kind", "used", "taken", "went", "travelled", "traveled", "value", "final"}
BRACKETED = re.compile(r"(.+?)\s*(?:[(\[](.*)[)\]]|\b(?:in )?(mi|km|ft|feet|miles|days|hours|hrs|minutes|mins))")
LIST_SEPARATOR = re.compile(r"[,;&+/\n]|\band\b", re.IGNORECASE)
MAY_BE_FORGOTTEN = ("integer", "number", "flag", "choice")  # A place may really be called Unknown.
EXACT_LIST = re.compile(r'\[\s*["\]]')  # JSON, for names that have commas of their own
# A heading in one of the last of these is refused, not read as if it were in the field's own unit.
ALL_UNITS = {*UNITS["km"], *UNITS["metres"], *UNITS["minutes"], "yards", "yd", "leagues"}
LONGEST_HEADING = 60
SHORTEST_MISSPELLABLE = 6


def word(text: str) -> str:
    """A heading or keyword, whatever its case, spacing and punctuation."""
    return "".join(letter for letter in fold_name(text[:LONGEST_HEADING]) if letter.isalnum())


def hints_at_secrecy(heading: str) -> bool:
    return bool(SECRECY.search(_spaced(heading)))


def says_only_secret(text: str) -> bool:
    """As "Hidden from players?" does, and "Secret notes" does not."""
    return hints_at_secrecy(text) and bool(ONLY_SECRECY.fullmatch(SECRECY.sub("", _spaced(text))))


def _spaced(heading: str) -> str:
    """Its words, however they are joined: "gm_notes", "SecretNotes", "G.M. notes"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:MAX_VALUE].replace(".", ""))
    return " ".join(re.findall(r"[^\W_]+", fold(parted)))


def split_heading(heading: str) -> tuple[str, str]:
    """A heading without its unit, and that unit: "Distance (km)" is a distance, in km."""
    if not (match := BRACKETED.fullmatch(fold(heading[:LONGEST_HEADING]))):
        return heading, ""
    unit = (match[2] or match[3] or "").removeprefix("in ").strip(" .")
    return match[1], unit if unit in ALL_UNITS else ""


def hints_for(game: Game[Any]) -> SheetHints:
    package = game.state.__module__.rpartition(".")[0]
    if not importlib.util.find_spec(f"{package}.sheet"):
        return SheetHints()
    hints: SheetHints = importlib.import_module(f"{package}.sheet").HINTS
    return hints


class Vocabulary:
    def __init__(self, game: Game[Any], state: State | None = None) -> None:
        """With a campaign's `state`, it has the words of that campaign's own rules."""
        self._names = state.names if state else {}
        self.hints = hints = hints_for(game)
        # An import gives its entries their ids, which is how it knows its rows again.
        envelope = [field for field in fields_of(Envelope) if field.name != "id"]
        self.actions = {
            name: {field.name: field for field in (*game.fields_in(state or game.state(), action), *envelope)}
            for name, action in game.actions.items()
        }
        self.action = Field("action", "action", "Action", True, None, kind="choice", choices=tuple(self.actions))
        self.stand_ins = {name: STAND_INS.get(name, {}) | dict(hints.stand_ins.get(name, {})) for name in self.actions}

        self.columns = {"action": self.action, "session": self.actions["session"]["number"]}
        for fields in self.actions.values():
            self.columns |= {name: field for name, field in fields.items() if name not in self.columns}
        self.columns |= {name: Field(name, name, name, False, None, kind="flag") for name in hints.ticks}
        self.columns[GM_NOTE] = Field(GM_NOTE, GM_NOTE, "GM-only note", False, None, kind="text")

        self._headings: dict[str, dict[str, int]] = defaultdict(dict)
        for name in self.columns:
            self._headings[word(name)][name] = 0
        own = hints.own_headings(state) if state else {}
        for name, others in (*own.items(), *hints.headings.items(), *HEADINGS.items()):
            for rank, heading in enumerate(_words(others), 1):
                self._headings[heading].setdefault(name, rank)
        self._values: dict[str, dict[str, str]] = defaultdict(dict)
        for name, values in (("action", ACTION_WORDS), *VALUE_WORDS.items(), *hints.values.items()):
            self._values[name] |= {other: value for value, others in values.items() for other in _words(others)}
        self._values["action"] |= {
            other: action
            for other, (action, fields) in IMPLYING.items()
            if fields.keys() <= {*self.actions.get(action, ())}
        }
        self._phrases = {phrase: name for name, phrases in hints.phrases.items() for phrase in _words(phrases)}

    def fields_headed(self, heading: str) -> dict[str, int]:
        """The fields that a heading could mean, likeliest first, each with its place among that field's names."""
        if hints_at_secrecy(heading):
            if (exact := self._headings.get(word(heading))) and "gm_only" not in exact:
                return exact  # such as "Played by the GM"
            return {"gm_only": 0, GM_NOTE: 0} if says_only_secret(heading) else {GM_NOTE: 0}
        bare = split_heading(heading)[0]
        plain = "".join(each for each in fold(bare[:LONGEST_HEADING]).replace("_", " ").split() if each not in FILLER)
        for key in map(word, (heading, bare, plain)):
            if key in self._headings:
                return self._headings[key]
        if len(word(bare)) >= SHORTEST_MISSPELLABLE:
            long_ones = (key for key in self._headings if len(key) >= SHORTEST_MISSPELLABLE)
            if match := process.extractOne(word(bare), long_ones, scorer=OSA.distance, score_cutoff=1):
                return self._headings[match[0]]
        return {}

    def fields_for(self, actions: Iterable[str]) -> set[str]:
        """The columns that rows of these actions could use, and rows that name none."""
        usual = {self.hints.usual_action([name]) for name in self.columns}
        wanted = self.actions.keys() & {*actions, *usual, *UNNAMED_ACTIONS}
        fields = {name for action in wanted for name in (*self.actions[action], *self.stand_ins[action])}
        return fields | {"action", "session", GM_NOTE, *self.hints.ticks}

    def count_headings(self, cells: Sequence[str]) -> int:
        return len({next(iter(fields)) for cell in cells if cell and (fields := self.fields_headed(cell))})

    def listed_in(self, tab: str) -> str:
        """The action of every row in a tab called "Characters" or "Places"."""
        action = word(tab).removesuffix("s")
        return action if action in ("character", "place") and action in self.actions else ""

    def action_named(self, cell: str) -> str:
        return self._choice(self.action, cell) or ""

    def implied_by(self, cell: str) -> dict[str, str]:
        """The cells that an action's word stands for, as "Died" does for a retirement's "how"."""
        return IMPLYING[word(cell)][1] if word(cell) in IMPLYING and self.action_named(cell) else {}

    def phrase(self, field: Field, cell: str) -> str:
        """The yes-or-no field that words like "took 10" set, when they stand where a number should."""
        return self._phrases.get(word(cell), "") if field.kind == "integer" else ""

    def can_read(self, column: str, cell: str) -> bool:
        try:
            self.read(replace(self.columns[column], is_open=False), cell)
        except Unreadable:
            return False
        return True

    def read(self, field: Field, cell: str, unit: str = "") -> Any:
        """A cell as a request gives that field. A list of names is left whole."""
        if len(cell) > MAX_VALUE and field.kind not in ("text", "record"):
            raise Unreadable(f"is more than {MAX_VALUE:,} characters long")
        if field.word and word(cell) == word(field.word):
            return field.word
        if field.may_be_blank and cell == "none":
            return ""
        if field.kind in MAY_BE_FORGOTTEN and field.default is None and not field.required and is_forgotten(cell):
            return None
        if field.kind == "record":
            return read_record(cell, many=field.many, or_name=field.or_name)
        if field.many and EXACT_LIST.match(cell):
            return read_exact_names(cell)
        if field.many and field.kind == "choice":
            items = [] if word(cell) in NO else filter(str.strip, LIST_SEPARATOR.split(cell))
            return [self._read_one(field, item.strip(), unit) for item in items]
        if field.many and field.kind == "integer":
            return [self._read_one(field, item, unit) for item in re.split(r"(?:[\s,;/&+-]|and)+", cell) if item]
        return self._read_one(field, cell, unit)

    def _read_one(self, field: Field, cell: str, unit: str) -> Any:
        match field.kind:
            case "flag":
                return read_yes_or_no(cell)
            case "integer" if field.name == "total":
                return read_total(cell)
            case "integer" | "number":
                units = UNITS.get(field.name, {})
                return read_number(cell, whole=field.kind == "integer", units=units, usual_unit=unit if units else "")
            case "choice":
                if choice := self._choice(field, cell):
                    return choice
                if word(cell) in NO and field.default is None:
                    return None
                if field.is_open:
                    return " ".join(cell.split())
                raise Unreadable(f"is not {listed(self._spelt(field), 'or') or 'known here'}")
            case "text":
                return cell
        return cell if field.many else " ".join(cell.split())

    def _spelt(self, field: Field) -> list[str]:
        return [self._names.get(choice, choice) for choice in field.choices]

    def _choice(self, field: Field, cell: str) -> str | None:
        key = word(cell) or cell
        own = next((choice for choice in self._spelt(field) if word(choice) == key), None)
        other = self._values[field.name].get(key)
        return own or (other if other in field.choices else None)


def _words(others: str) -> list[str]:
    return [word(other) or other.strip() for other in others.split(",")]
