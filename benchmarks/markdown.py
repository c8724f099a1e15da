"""A GM's notes come in, and then ten times as many, while another table plays."""

import random
import resource
from functools import partial
from pathlib import Path

from benchmarks.campaigns import usual
from benchmarks.servers import live_play, this_site
from benchmarks.timing import report, seconds
from campaign import ledger

FILES, LINKS_IN_EACH, BYTES_IN_EACH = 500, 40, 10_000
FOLDERS = ("People", "Places", "Factions", "Things")
WORDS = "the salt flood under old mill and we found a door with her lantern guild owes rope before dawn in weir".split()  # noqa: SIM905


def measure() -> None:
    other = usual()
    for times in (1, 10):
        with this_site() as site:
            write_notes(site.folder / "Notes", FILES * times)
            command = partial(
                site.run, "import", f"Notes {times}", "Notes", "--game", "catacombs", "--public", "People"
            )
            began = _cpu_of_commands()
            with live_play(partial(ledger.record, other.campaign, other.actor)) as waits:
                taken = seconds(command)
        size = f"{FILES * times:,} files, {5 * times} MB and {FILES * LINKS_IN_EACH * times:,} links"
        cpu = f"{_cpu_of_commands() - began:.1f} s of CPU"
        report(f"An import of {size}", taken, " s", most=10 * times, aside=cpu)
        report("  the longest wait of another write", max(waits), " s")


def _cpu_of_commands() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def write_notes(folder: Path, files: int) -> None:
    """One in ten is a session. Most links have a folder or other words in them."""
    dice = random.Random(1)
    pages = [f"{FOLDERS[number % len(FOLDERS)]}/Name {number}" for number in range(files - files // 10)]
    for path in (*pages, *(f"Sessions/Session {number + 1} - Onward" for number in range(files // 10))):
        paragraphs = []
        for page in dice.sample(pages, LINKS_IN_EACH):
            link = dice.choice((f"[[{page}]]", f"[[{page}|the one]]", f"[[{page.partition('/')[2]}]]"))
            words = " ".join(dice.choices([*WORDS, f"word{dice.randrange(20_000)}"], k=80))
            paragraphs.append(f"{link} {words}"[: BYTES_IN_EACH // LINKS_IN_EACH - 2])
        front_matter = f"aliases: [{path.rpartition(' ')[2]} by another name]" if path in pages else "date: 2026-03-14"
        (file := folder / f"{path}.md").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"---\n{front_matter}\n---\n" + "\n\n".join(paragraphs), "utf-8")
