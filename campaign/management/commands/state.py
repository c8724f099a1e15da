from typing import Any

from django.core.management import CommandError, CommandParser
from rich.console import Console
from rich.table import Table

from campaign.management.base import ProductCommand
from campaign.management.reading import add_reading_arguments, harmless, json_line, viewer_for
from campaign.rules.prose import yes_or_no


class Command(ProductCommand):
    help = "Show where things stand, now or at the end of a session."

    def add_arguments(self, parser: CommandParser) -> None:
        add_reading_arguments(parser, "as it stood at the end of this session")

    def handle(self, *, session: int | None, **options: Any) -> None:
        viewer = viewer_for(options)
        if session is not None:
            if session > viewer.state.session:
                raise CommandError(f"There is no session {session} yet. The latest is {viewer.state.session}.")
            viewer = viewer.at_session(session)
        report = viewer.report()
        if options["json"]:
            self.emit(json_line(report))
            return
        console = Console(markup=False, emoji=False, highlight=False)
        with console.capture() as captured:
            console.print(f"{viewer.campaign.name}: {viewer.game.title}, session {report.pop('session')}")
            for character in report.pop("characters"):
                console.print(_table(character.pop("name"), character))
            console.print(_table("The table", {key: value for key, value in report.items() if key != "game"}))
        self.emit(captured.get())


def _table(title: str, facts: dict[str, Any]) -> Table:
    table = Table(title=f"\n{title}", title_justify="left", title_style="bold", show_header=False, box=None)
    for key, value in facts.items():
        if value not in (None, [], {}) and value is not False:
            several = isinstance(value, list) and isinstance(value[0], dict)
            table.add_row(key.replace("_", " "), "\n".join(map(_plain, value)) if several else _plain(value))
    return table


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name.replace('_', ' ')}: {_plain(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    if isinstance(value, bool):
        return yes_or_no(value)
    return harmless(str(value))
