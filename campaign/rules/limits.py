"""How large things may be. Each is far above real use; past it, input is refused before any work is done."""

NAME = 100
TEXT = 100_000
ENTRY_ID = 100
LIST = 200
CHARACTERS = 200
PLACES = 5_000
PAGES = 5_000
ROWS = 60
YEAR = 99_999
THREADS = 200
CLOSED_THREADS_QUOTED = 500
ENTRANCES = 50
ENCOUNTERS = 100
ENCOUNTER_TEXT = 300
DEADLINES = 100
COUNTERS = 48
ENCOUNTERS_LISTED = 100
SESSION = 100_000
REQUEST_BYTES = 2_000_000
"""JSON may spend twelve bytes on one character of a text."""
JSON_DEPTH = 8
