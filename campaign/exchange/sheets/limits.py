"""How large a sheet may be. Each limit is far above a real campaign's."""

from campaign.rules.refusals import Invalid

MEGABYTE = 1024 * 1024
MAX_BYTES = 10 * MEGABYTE
MAX_UNPACKED_BYTES = 50 * MEGABYTE
MAX_ROWS = 50_000
MAX_COLUMNS = 100
MAX_TABS = 100
MAX_VALUE = 2000  # characters in any cell but a note


def check_row(number: int) -> None:
    if number > MAX_ROWS:
        raise Invalid(f"The sheet goes on past row {MAX_ROWS:,}. Split it, and import the parts in order.")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Invalid(f"The file is larger than {MAX_BYTES // MEGABYTE} MB. Split it, and import the parts in order.")
