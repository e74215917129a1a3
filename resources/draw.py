#!/usr/bin/python3
"""Draws the default art, and renders the icon at each size that a package needs.

The results are committed, so that a build needs neither rsvg-convert nor ImageMagick.
"""

import math
import random
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
WIDTH, HEIGHT = 2200, 1440
SHOWN_HEIGHT = 1360  # the top is cut, which lifts the scout above the news cards
SUN = (1530, 660)
ICON_SIZES = (16, 24, 32, 48, 64, 128, 256)

Point = tuple[float, float]


def polygon(points: list[Point], style: str) -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polygon points="{corners}" {style}/>'


def stops(*colours: tuple[float, str, float]) -> str:
    return "".join(
        f'<stop offset="{at}" stop-color="{colour}" stop-opacity="{alpha}"/>'
        for at, colour, alpha in colours
    )


def fade(name: str, top: float, bottom: float, *colours: tuple[float, str, float]) -> str:
    return (
        f'<linearGradient id="{name}" gradientUnits="userSpaceOnUse" x1="0" x2="0" y1="{top}" '
        f'y2="{bottom}">{stops(*colours)}</linearGradient>'
    )


def glow(name: str, centre: Point, radii: Point, colour: str, alpha: float) -> str:
    falloff = [(step / 8, colour, alpha * (1 - step / 8) ** 2.2) for step in range(9)]
    return (
        f'<radialGradient id="{name}">{stops(*falloff)}</radialGradient><ellipse cx="{centre[0]}" '
        f'cy="{centre[1]}" rx="{radii[0]}" ry="{radii[1]}" fill="url(#{name})"/>'
    )


def roughen(dice: random.Random, line: list[Point], rounds: int, amount: float) -> list[Point]:
    """Midpoint displacement, across each segment."""
    for _ in range(rounds):
        finer = [line[0]]
        for (x0, y0), (x1, y1) in zip(line, line[1:]):
            along, push = dice.uniform(0.35, 0.65), dice.uniform(-amount, amount)
            dx, dy = x1 - x0, y1 - y0
            finer += [(x0 + dx * along - dy * push, y0 + dy * along + dx * push), (x1, y1)]
        line = finer
    return line


def sky(dice: random.Random) -> str:
    parts = [
        fade("sky", 0, 860, (0, "#070b24", 1), (0.3, "#171c52", 1), (0.56, "#45307c", 1),
             (0.78, "#a8487f", 1), (1, "#ff9a70", 1)),
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="url(#sky)"/>',
    ]
    for _ in range(520):
        y = dice.uniform(0, 560)
        parts.append(
            f'<circle cx="{dice.uniform(0, WIDTH):.0f}" cy="{y:.0f}" fill="#dfe8ff" '
            f'r="{0.7 + 1.8 * dice.random() ** 6:.1f}" '
            f'opacity="{dice.random() * (1 - y / 600):.2f}"/>'
        )
    return "".join(parts)


def planet() -> str:
    """A ringed giant, lit from below, that fades into the dusk."""
    place = 'transform="translate(1600 490) rotate(-17) scale(.92)"'
    rings = "".join(
        f'<ellipse rx="{radius}" ry="{radius * 0.17:.0f}" fill="none" stroke="#ffd9d0" '
        f'stroke-width="{width}" opacity="{alpha}"/>'
        for radius, width, alpha in ((430, 9, 0.16), (475, 13, 0.28), (520, 3, 0.5), (565, 2, 0.25))
    )
    return (
        glow("halo", (1600, 490), (620, 620), "#b78cff", 0.5)
        + '<radialGradient id="globe" cx=".62" cy=".72" r=".78">'
        + stops((0, "#6a3f8c", 1), (0.62, "#33307c", 1), (0.86, "#5568c8", 1), (1, "#b9dcff", 1))
        + '</radialGradient>'
        + '<clipPath id="near"><rect x="-700" width="1400" height="300"/></clipPath>'
        + '<clipPath id="disc"><circle r="290"/></clipPath>'
        + '<filter id="bands"><feTurbulence type="fractalNoise" baseFrequency=".0016 .03" '
        + 'numOctaves="4" seed="5"/><feColorMatrix values="0 0 0 0 .8 0 0 0 0 .75 0 0 0 0 1 '
        + '.7 0 0 0 -.28"/></filter>'
        + fade("dusk", 380, 740, (0, "#000", 0), (1, "#000", 1))
        + f'<mask id="haze"><rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>'
        + f'<rect width="{WIDTH}" height="{HEIGHT}" fill="url(#dusk)"/></mask>'
        + f'<g mask="url(#haze)"><g {place}>{rings}<circle r="290" fill="url(#globe)"/>'
        + '<g clip-path="url(#disc)"><rect x="-300" y="-300" width="600" height="600" '
        + f'filter="url(#bands)"/></g><g clip-path="url(#near)">{rings}</g></g></g>'
    )


def mist(name: str, top: float, bottom: float, colour: str, alpha: float, seed: int) -> str:
    """A band of cloud that thins out towards both its edges."""
    box = f'y="{top}" width="{WIDTH}" height="{bottom - top}"'
    return (
        f'<filter id="{name}" color-interpolation-filters="sRGB">'
        f'<feTurbulence type="fractalNoise" baseFrequency=".0017 .014" numOctaves="5" '
        f'seed="{seed}"/><feColorMatrix values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 3.4 0 0 0 -1.45"/>'
        '<feComposite in="SourceGraphic" operator="in"/></filter>'
        + fade(f"{name}-fill", top, bottom, (0, colour, 0), (0.55, colour, alpha), (1, colour, 0))
        + f'<rect {box} fill="url(#{name}-fill)" filter="url(#{name})"/>'
    )


def mountains(dice: random.Random, name: str, peaks: list[Point], foot: float,
              colours: tuple[str, str, str]) -> str:
    """Peaks with a face lit by the sun, standing in fog."""
    shade, light, fog = colours
    top = min(y for _, y in peaks)
    parts = [
        fade(f"{name}-shade", top, foot, (0, shade, 1), (0.35, shade, 1), (1, fog, 1)),
        fade(f"{name}-light", top, foot, (0, light, 0.95), (0.9, light, 0)),
    ]
    for x, y in peaks:
        rise = foot - y
        towards = 1 if x < SUN[0] else -1
        sunny, far = (
            roughen(dice, [(x, y), (x + side * rise * dice.uniform(0.45, 0.7), y + rise * 0.5),
                           (x + side * rise * dice.uniform(1.5, 2), foot)], 5, 0.15)
            for side in (towards, -towards)
        )
        spine = roughen(dice, [(x, y), (x + towards * rise * 0.1, y + rise * 0.3),
                               (x - towards * rise * 0.08, y + rise * 0.5),
                               (x + towards * rise * 0.45, foot)], 4, 0.27)
        parts.append(polygon(far[::-1] + sunny, f'fill="url(#{name}-shade)"'))
        parts.append(polygon(spine[::-1] + sunny, f'fill="url(#{name}-light)"'))
    parts.append(f'<rect y="{foot - 1}" width="{WIDTH}" height="{HEIGHT}" fill="{fog}"/>')
    return "".join(parts)


def citadel(dice: random.Random) -> str:
    """The far city, and the beacon that the scout is making for."""
    x, base = 1400, 800
    parts = [
        '<linearGradient id="beam">'
        + stops((0, "#6fe6ff", 0), (0.42, "#6fe6ff", 0.22), (0.5, "#fff", 0.95),
                (0.58, "#6fe6ff", 0.22), (1, "#6fe6ff", 0))
        + "</linearGradient>",
        fade("rise", 150, 480, (0, "#000", 1), (1, "#fff", 1)),
        f'<mask id="thin"><rect width="{WIDTH}" height="{HEIGHT}" fill="url(#rise)"/></mask>',
        f'<rect x="{x - 30}" width="60" height="520" fill="url(#beam)" mask="url(#thin)"/>',
        fade("stone", 480, 900, (0, "#3b2a6b", 1), (0.6, "#59336f", 1), (1, "#a04f80", 1)),
    ]
    towers = ((0, 310, 15), (-30, 215, 11), (32, 238, 11), (-58, 150, 13), (62, 168, 12),
              (-92, 108, 10), (94, 104, 13), (-124, 66, 11), (130, 72, 9))
    wall = f'x="{x - 130}" y="{base - 30}" width="265" height="90"'
    parts.append(f'<rect {wall} fill="url(#stone)"/>')
    for offset, height, half in towers:
        eaves = base - height + half * 4.2
        side = [(half + 5, base + 60), (half, eaves + 16), (half + 4, eaves + 10),
                (half + 4, eaves), (half - 3, eaves - 4), (0, base - height)]
        outline = side + [(-dx, y) for dx, y in reversed(side)]
        parts.append(polygon([(x + offset + dx, y) for dx, y in outline], 'fill="url(#stone)"'))
        parts.append(polygon([(x + offset + dx, y) for dx, y in side + [(half * 0.45, eaves),
                              (half * 0.7, base)]], 'fill="#ffb48c" opacity=".3"'))
        for _ in range(height // 45):
            parts.append(
                f'<rect x="{x + offset + dice.uniform(-half + 3, half - 6):.0f}" width="2.500" '
                f'y="{dice.uniform(eaves + 16, base):.0f}" height="7" fill="#ffe2a8"/>'
            )
    crag = roughen(dice, [(x - 380, 950), (x - 190, 860), (x - 140, 795), (x + 145, 800),
                          (x + 200, 870), (x + 400, 950)], 4, 0.12)
    parts.append(polygon(crag, 'fill="url(#stone)"'))
    parts.append(glow("beacon", (x, 492), (95, 95), "#9ff0ff", 1))
    return "".join(parts)


def forest(dice: random.Random, name: str, line: list[Point], size: float,
           colours: tuple[str, str]) -> str:
    ridge = roughen(dice, line, 6, 0.06)
    top = min(y for _, y in ridge)
    style = f'fill="url(#{name})"'
    parts = [
        fade(name, top, top + 330, (0, colours[0], 1), (1, colours[1], 1)),
        polygon(ridge + [(ridge[-1][0], HEIGHT), (ridge[0][0], HEIGHT)], style),
    ]
    for x, y in ridge:
        height = size * dice.uniform(0.45, 1) * (0.75 + 0.35 * math.sin(x / 70))
        side = []
        for tier in range(1, 7):
            down = y + 6 - height * (1 - tier / 6)
            side += [(height * tier * 0.04, down), (height * tier * 0.018, down - 1)]
        outline = [(0.0, y - height)] + side + [(-dx, down) for dx, down in reversed(side)]
        parts.append(polygon([(x + dx, down) for dx, down in outline], style))
    return "".join(parts)


SCOUT = (
    # Hood and shoulders, then the cloak that the wind takes to the right.
    "M-9-206C-20-203-25-192-23-180L-19-171C-30-167-35-160-37-148L-52-134-66-143-72-134-52-117"
    "-31-130-27-104-33-62-25-60-29-12-39-3-39 3-15 3-13-14-5-58 5-58 15-14 12 3 33 3 31-14 28-50"
    "C44-42 58-46 70-38L68-52C88-46 104-52 122-44L108-64C124-62 138-68 150-78"
    "C104-78 84-104 58-128 42-143 32-164 11-172 13-180 14-188 18-196 8-198 2-207-9-206Z"
)
PENNANT = (
    "M-76-330C-30-352 0-308 50-322S130-342 196-312C150-318 128-304 100-296 130-292 150-280 176-262"
    "C110-280 84-262 44-266S-30-288-73-266Z"
)


def scout(dice: random.Random) -> str:
    top = roughen(dice, [(1640, 905), (1720, 880), (1900, 882), (2040, 850), (2210, 797)], 4, 0.05)
    face = roughen(dice, [(1560, HEIGHT), (1720, 1120), (1745, 990), (1640, 905)], 5, 0.17)
    rock = face + top + [(top[-1][0], HEIGHT)]
    figure = (
        f'<path d="{SCOUT}"/><path d="M-63 4L-79-345-84-352-78-386-69-352-74-345-58 4Z"/>'
    )
    place = "translate(1810 884) scale(1.05)"
    return (
        '<linearGradient id="silk">' + stops((0, "#1747c9", 1), (0.3, "#3aa6ff", 1),
                                             (0.5, "#2161e0", 1), (1, "#7fe9ff", 1))
        + f'</linearGradient><path transform="{place}" d="{PENNANT}" fill="url(#silk)"/>'
        + fade("rim", 860, 1040, (0, "#ffb391", 1), (1, "#b0558a", 0))
        + polygon(rock, 'fill="url(#rim)" transform="translate(-3 -3)"')
        + f'<g transform="translate(-2.500 -1) {place}" fill="#ffc09a">{figure}</g>'
        + f'<g transform="{place}" fill="#0b0b22">{figure}</g>'
        + polygon(rock, 'fill="#0b0b22"')
    )


def birds(dice: random.Random) -> str:
    return "".join(
        f'<path transform="translate({dice.gauss(1170, 60):.0f} {dice.gauss(560, 28):.0f}) '
        f'rotate({dice.uniform(-25, 15):.0f}) scale({dice.uniform(0.5, 1.1):.2f})" fill="#2a1f58" '
        'd="M-14-5Q-5-8 0-1 5-9 15-7 5-4 0 3-5-3-14-5Z"/>'
        for _ in range(9)
    )


def landscape() -> str:
    dice = random.Random(11)
    layers = [
        sky(dice),
        planet(),
        glow("dawn", (SUN[0], 760), (1150, 430), "#ffb070", 1),
        mist("high", 380, 640, "#e987a8", 0.5, 3),
        glow("sun", (SUN[0] + 60, 730), (420, 240), "#fff3cf", 1),
        mist("low", 590, 780, "#ffd2a6", 0.75, 9),
        mountains(dice, "far", [(180, 600), (520, 570), (800, 630), (1060, 660), (1240, 725),
                                (1990, 640), (1800, 720), (2180, 590)], 840,
                  ("#74458a", "#ffb09c", "#d87486")),
        mist("sea", 730, 890, "#ffc7a8", 0.8, 14),
        citadel(dice),
        birds(dice),
        mountains(dice, "near", [(330, 560), (20, 620), (690, 660), (950, 770), (2130, 700)], 950,
                  ("#312868", "#d0709a", "#86447f")),
        mist("vale", 810, 1010, "#f09aa0", 0.7, 21),
        forest(dice, "hills", [(0, 860), (420, 900), (850, 965), (1250, 1000), (1700, 950),
                               (2200, 930)], 34, ("#2c2360", "#59357a")),
        mist("floor", 950, 1130, "#a566a8", 0.55, 30),
        forest(dice, "woods", [(0, 960), (380, 1040), (900, 1120), (1400, 1110), (2200, 1060)], 78,
               ("#151539", "#1d1946")),
        scout(dice),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{SHOWN_HEIGHT}" '
        f'viewBox="0 {HEIGHT - SHOWN_HEIGHT} {WIDTH} {SHOWN_HEIGHT}">'
        f'{"".join(layers)}</svg>'
    )


def main() -> None:
    art = subprocess.run(["rsvg-convert"], input=landscape().encode(), check=True,
                         stdout=subprocess.PIPE).stdout
    subprocess.run(["convert", "png:-", "-strip", "-sampling-factor", "4:4:4", "-quality", "90",
                    HERE / "art/default.jpg"], input=art, check=True)
    icons = [HERE / f"icons/outrider-{size}.png" for size in ICON_SIZES]
    for size, icon in zip(ICON_SIZES, icons):
        subprocess.run(["rsvg-convert", f"--width={size}", f"--output={icon}",
                        HERE / "icons/outrider.svg"], check=True)
    subprocess.run(["convert", *icons, HERE / "icons/outrider.ico"], check=True)


if __name__ == "__main__":
    main()
