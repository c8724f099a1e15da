"""What is written on a character's token."""

from collections import Counter


def initials(names: dict[str, str]) -> dict[str, str]:
    """Two letters each, or a letter and a number where two would be alike: colour alone must not tell them apart."""
    letters = {who: _two_letters(name) for who, name in names.items()}
    uses, numbered = Counter(letters.values()), Counter[str]()
    for who, mark in letters.items():
        if uses[mark] > 1:
            numbered[mark[0]] += 1
            letters[who] = f"{mark[0]}{numbered[mark[0]]}"
    return letters


def _two_letters(name: str) -> str:
    first, *rest = name.split()
    return (first[0] + rest[-1][0]).upper() if rest else first[:2].title()
