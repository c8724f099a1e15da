import re
from itertools import product

import pytest
from django.conf import settings

CSS = settings.ASSETS_DIR / "static" / "css"
TONES = ["accent", "good", "warn", "danger", "secret"]
TEXT_ON_GROUND = [
    *product(["ink", "muted", *TONES], ["bg", "surface", "sunken"]),
    *((text, f"{tone}-soft") for tone in TONES for text in (tone, "ink", "muted")),
    *(("surface", f"series-{number}") for number in range(1, 7)),
    *(("on-accent", "accent"), ("on-band", "band"), ("lamp", "band")),
]


def palette(theme, dark):
    colours = {}
    for sheet in (CSS / "tokens.css", theme):
        text = sheet.read_text() if dark else sheet.read_text().partition("prefers-color-scheme: dark")[0]
        colours |= re.findall(r"--([\w-]+): #([0-9a-f]{6});", text)
    return colours


def luminance(colour):
    channels = [byte / 255 for byte in bytes.fromhex(colour)]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*colours):
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
@pytest.mark.parametrize("theme", [CSS / "tokens.css", *sorted(CSS.glob("themes/*.css"))], ids=lambda path: path.stem)
def test_every_theme_meets_wcag_aa(theme, dark):
    colours = palette(theme, dark)
    assert [(text, ground) for text, ground in TEXT_ON_GROUND if contrast(colours[text], colours[ground]) < 4.5] == []
    assert min(contrast(colours["line-strong"], colours[ground]) for ground in ("bg", "surface")) >= 3
