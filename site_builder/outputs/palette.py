"""Material's colour variables, for an owner's colours that are not in its palettes."""

import colorsys
from collections.abc import Iterator

from site_builder.snapshot.look import Look

_Rgb = tuple[float, float, float]
_WHITE: _Rgb = (1, 1, 1)
_SLATE: _Rgb = (0.12, 0.13, 0.16)
_LEGIBLE = 4.5
"""WCAG's least contrast for text."""


def has_own_colours(look: Look) -> bool:
    return any(_own_colours(look))


def palette_stylesheet(look: Look) -> str:
    return "".join(
        f'body[data-md-color-{role}="{colour}"] {{\n'
        + "".join(f"  --md-{name}: {value};\n" for name, value in _variables(role, colour).items())
        + "}\n"
        for role, colour in dict.fromkeys(_own_colours(look))
    )


def _own_colours(look: Look) -> Iterator[tuple[str, str]]:
    for colours in (look.light, look.dark):
        roles = (("primary", colours.primary), ("accent", colours.accent))
        yield from ((role, colour) for role, colour in roles if colour.startswith("#"))


def _variables(role: str, colour: str) -> dict[str, str]:
    digits = colour[1:] if len(colour) == len("#rrggbb") else "".join(digit * 2 for digit in colour[1:])
    red, green, blue = (part / 255 for part in bytes.fromhex(digits))
    rgb = red, green, blue
    as_text = f"light-dark({_legible(rgb, _WHITE, -0.02)}, {_legible(rgb, _SLATE, 0.02)})"
    ink = "#ffffff" if _contrast(rgb, _WHITE) >= 3 else "#1b1b1b"
    if role == "accent":
        return {
            "accent-fg-color": as_text,
            "accent-fg-color--transparent": f"#{digits}1a",
            "accent-bg-color": "var(--md-default-bg-color)",
        }
    return {
        "primary-fg-color": colour,
        "primary-fg-color--light": f"color-mix(in srgb, {colour} 80%, white)",
        "primary-fg-color--dark": f"color-mix(in srgb, {colour} 80%, black)",
        "primary-bg-color": ink,
        "primary-bg-color--light": f"{ink}b3",
        "typeset-a-color": as_text,
    }


def _legible(rgb: _Rgb, background: _Rgb, step: float) -> str:
    """The colour, made darker or lighter until it can be read on the background."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    while _contrast(rgb, background) < _LEGIBLE:
        lightness = min(1, max(0, lightness + step))
        rgb = colorsys.hls_to_rgb(hue, lightness, saturation)
    return "#" + bytes(round(part * 255) for part in rgb).hex()


def _contrast(one: _Rgb, other: _Rgb) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(rgb: _Rgb) -> float:
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in rgb)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
