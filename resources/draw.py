#!/usr/bin/python3
"""Draws the default art and the demo's news pictures, and renders the icon at each size.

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


def svg(width: int, height: int, *layers: str, view: str = "") -> str:
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{view or f"0 0 {width} {height}"}">{"".join(layers)}</svg>')


def specks(dice: random.Random, count: int, area: Point, colour: str, largest: float) -> str:
    """Snow, confetti or fireflies."""
    return "".join(
        f'<circle cx="{dice.uniform(0, area[0]):.0f}" cy="{dice.uniform(0, area[1]):.0f}" '
        f'r="{largest * (0.25 + 0.75 * dice.random() ** 4):.1f}" fill="{colour}" '
        f'opacity="{dice.uniform(0.2, 0.9):.2f}"/>'
        for _ in range(count)
    )


def aurora(dice: random.Random, name: str, base: float, phase: float, colour: str) -> str:
    """A curtain of thin rays that stand on a wave."""
    rays = []
    for x in range(500, WIDTH, 5):
        foot = base - x * 0.1 + 85 * math.sin(x / 260 + phase) + 28 * math.sin(x / 95 + phase * 3)
        height = 300 + 70 * math.sin(x / 130) + dice.uniform(-50, 50)
        alpha = min(1, (x - 500) / 700) * dice.uniform(0.45, 0.85)
        rays.append(f'<rect x="{x}" y="{foot - height:.0f}" width="7" height="{height:.0f}" '
                    f'fill="url(#{name})" opacity="{alpha:.2f}"/>')
    return (
        f'<linearGradient id="{name}" x2="0" y2="1">'
        + stops((0, "#7a5cff", 0), (0.5, "#4f8dff", 0.25), (0.9, colour, 0.95), (1, colour, 0))
        + f'</linearGradient><filter id="{name}-soft"><feGaussianBlur stdDeviation="4 6"/></filter>'
        + f'<g filter="url(#{name}-soft)">{"".join(rays)}</g>'
    )


FROST = {"#3b2a6b": "#12305c", "#59336f": "#1b4a78", "#a04f80": "#4f93b5", "#ffb48c": "#bff4ff",
         "#ffb391": "#d6fbff", "#b0558a": "#4f93b5", "#ffc09a": "#bff4ff", "#0b0b22": "#050d1f"}


def frosted(drawing: str) -> str:
    for warm, cold in FROST.items():
        drawing = drawing.replace(warm, cold)
    return drawing


def winter() -> str:
    """The default art's valley, on a winter's night."""
    dice = random.Random(5)
    return svg(
        WIDTH, SHOWN_HEIGHT,
        fade("night", 100, 900, (0, "#030818", 1), (0.55, "#0a2450", 1), (1, "#2a7d9c", 1)),
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="url(#night)"/>',
        specks(dice, 420, (WIDTH, 750), "#dfe8ff", 2.2),
        aurora(dice, "blue", 800, 2.2, "#58c8ff"),
        aurora(dice, "green", 670, 0.4, "#5dffc0"),
        glow("horizon", (1500, 800), (1000, 330), "#9ff5e6", 0.8),
        mountains(dice, "far", [(200, 600), (560, 590), (860, 640), (1110, 690), (1790, 700),
                                (2050, 610)], 850, ("#24558a", "#e6fbff", "#5aa6c2")),
        mist("sea", 740, 900, "#c8f4ff", 0.7, 14),
        frosted(citadel(dice)),
        mountains(dice, "near", [(340, 570), (30, 630), (720, 680), (980, 790), (2150, 720)], 960,
                  ("#11305e", "#a9dcf5", "#2b6690")),
        mist("vale", 820, 1020, "#9fdcf0", 0.6, 21),
        forest(dice, "hills", [(0, 870), (420, 910), (850, 970), (1250, 1000), (1700, 950),
                               (2200, 930)], 36, ("#0e2a52", "#245580")),
        forest(dice, "woods", [(0, 970), (380, 1050), (900, 1120), (1400, 1110), (2200, 1060)], 80,
               ("#071530", "#0a1c3a")),
        f'<g transform="translate(1810 1440) scale(1.12) translate(-1810 -1440)">'
        f'{frosted(scout(dice))}</g>',
        specks(dice, 380, (WIDTH, HEIGHT), "#fff", 4.5),
        view=f"0 {HEIGHT - SHOWN_HEIGHT} {WIDTH} {SHOWN_HEIGHT}",
    )


NEWS_SIZE = (1400, 640)
CREATURES = {
    # Its coat, its belly, and its ears and tail.
    "leafpup": ("#69c96b", "#e9ffd6", "M-52-128C-120-150-128-220-112-252-56-232-22-190-22-146Z"
                "M52-128C120-150 128-220 112-252 56-232 22-190 22-146Z"
                "M70-24C140-20 172-70 166-122 112-112 84-80 70-24Z"),
    "sparkbit": ("#ff9d42", "#fff0c9", "M-70-110-104-232-58-196-50-226-14-146Z"
                 "M70-110 104-232 58-196 50-226 14-146Z"
                 "M-12-148C-34-190-4-204 2-240 34-200 30-172 12-148Z"),
    "windling": ("#8fd0ff", "#f2fbff", "M-76-96C-130-100-186-140-196-196-150-190-96-170-66-124Z"
                 "M76-96C130-100 186-140 196-196 150-190 96-170 66-124Z"
                 "M-10-148C-14-190 20-210 46-196 22-190 12-172 12-148Z"),
}


def creature(name: str, x: float, y: float, scale: float) -> str:
    """One of the sample game's monsters, standing on the point."""
    coat, belly, extras = CREATURES[name]
    face = "".join(
        f'<ellipse cx="{side * 36}" cy="-90" rx="12" ry="16" fill="#17203a"/>'
        f'<circle cx="{side * 36 + 4}" cy="-96" r="4.500" fill="#fff"/>'
        f'<ellipse cx="{side * 60}" cy="-66" rx="13" ry="8" fill="#ff7d8c" opacity=".55"/>'
        f'<ellipse cx="{side * 42}" cy="-2" rx="26" ry="13" fill="{coat}"/>'
        for side in (-1, 1)
    )
    body = "M0-156C62-156 96-108 96-62 96-16 56 0 0 0S-96-16-96-62C-96-108-62-156 0-156Z"
    return (
        f'<g transform="translate({x} {y}) scale({scale})"><radialGradient id="{name}" cx=".4" '
        f'cy=".25" r=".85">{stops((0, "#fff", 0.35), (0.5, "#fff", 0), (1, "#101a50", 0.4))}'
        '</radialGradient><ellipse cy="6" rx="110" ry="16" opacity=".25"/>'
        f'<path d="{extras}" fill="{coat}"/><path d="{extras}" fill="url(#{name})"/>'
        f'<path d="{body}" fill="{coat}"/><ellipse cy="-26" rx="50" ry="25" fill="{belly}"/>'
        f'<path d="{body}" fill="url(#{name})"/>{face}<path d="M-13-70Q-6-60 0-69 6-60 13-70" '
        'fill="none" stroke="#17203a" stroke-width="4" stroke-linecap="round"/></g>'
    )


def playing_card(name: str, place: str, colour: str) -> str:
    stars = "".join(f'<path transform="translate({x} 150)" d="M0-13 9 0 0 13-9 0Z" fill="#ffe08a"/>'
                    for x in (-28, 0, 28))
    return (
        f'<g transform="{place}">' + fade(f"{name}-sky", -190, 110, (0, "#101a48", 1), (1, colour, 1))
        + '<rect x="-146" y="-196" width="300" height="410" rx="24" opacity=".3"/>'
        '<rect x="-145" y="-200" width="290" height="400" rx="20" fill="#0d1533" stroke="#ffe08a" '
        f'stroke-width="6"/><rect x="-129" y="-184" width="258" height="292" rx="10" '
        f'fill="url(#{name}-sky)"/>{glow(f"{name}-glow", (0, -20), (128, 128), "#fff", 0.7)}'
        f'{creature(name, 0, 76, 0.82 if name != "windling" else 0.64)}{stars}</g>'
    )


def backdrop(top: str, bottom: str, light: str) -> str:
    """Rays from behind the middle of a news picture."""
    rays = "".join(
        polygon([(700, 290), *((700 + 900 * math.cos(turn), 290 + 900 * math.sin(turn))
                               for turn in (step * math.pi / 9, (step + 0.45) * math.pi / 9))],
                'fill="#fff" opacity=".045"')
        for step in range(18)
    )
    return (fade("wall", 0, 640, (0, top, 1), (1, bottom, 1))
            + f'<rect width="1400" height="640" fill="url(#wall)"/>{rays}'
            + glow("light", (700, 290), (680, 460), light, 0.95))


def new_cards() -> str:
    return svg(
        *NEWS_SIZE, backdrop("#071a45", "#14669a", "#7dffe0"),
        playing_card("leafpup", "translate(440 320) rotate(-13)", "#2fa866"),
        playing_card("sparkbit", "translate(960 320) rotate(13)", "#e2563a"),
        playing_card("windling", "translate(700 285) scale(1.12)", "#3f8cff"),
        specks(random.Random(2), 170, NEWS_SIZE, "#fff", 6),
    )


def cup() -> str:
    dice = random.Random(8)
    leaves = "".join(
        f'<path transform="translate(700 250) scale({side} 1) rotate({angle}) translate(290 0) '
        f'rotate({tilt})" d="M0 0C-22-26-16-60 0-82 16-60 22-26 0 0Z" fill="#ffcf6b" opacity=".8"/>'
        for side in (-1, 1) for angle in range(-14, 62, 12) for tilt in (-34, 26)
    )
    return svg(
        *NEWS_SIZE, backdrop("#2a0f52", "#a12d6b", "#ffb070"), leaves,
        '<linearGradient id="gold">'
        + stops((0, "#c97a1c", 1), (0.28, "#fff2b8", 1), (0.55, "#ffc443", 1), (1, "#a85a14", 1))
        + '</linearGradient><g transform="translate(700 70)"><path d="M-118 44H-186C-190 140-150 '
        '190-80 204M118 44H186C190 140 150 190 80 204" fill="none" stroke="#f0a92f" '
        'stroke-width="22" stroke-linejoin="round"/><path d="M-138 0H138V22H126C126 160 92 236 22 '
        '262V318C22 344 60 352 78 372H-78C-60 352-22 344-22 318V262C-92 236-126 160-126 22H-138Z" '
        'fill="url(#gold)"/><path d="M0 62 16 104 60 106 26 134 37 177 0 152-37 177-26 134-60 106'
        '-16 104Z" fill="#a85a14" opacity=".75"/><rect x="-112" y="372" width="224" height="74" '
        'rx="8" fill="#220c3d"/><rect x="-60" y="396" width="120" height="26" rx="4" '
        'fill="url(#gold)"/></g>',
        *(specks(dice, 50, NEWS_SIZE, colour, 8) for colour in ("#ffe08a", "#7fe9ff", "#ff9ac1")),
    )


def meadow() -> str:
    dice = random.Random(3)
    grass = "".join(
        f'<path d="M{x} 640q{dice.uniform(-8, 8):.0f}-60 {dice.uniform(-26, 26):.0f}'
        f'-{dice.uniform(60, 150):.0f}q-4 70 12 150Z" fill="#0c2f33"/>' for x in range(0, 1400, 7)
    )
    return svg(
        *NEWS_SIZE,
        fade("dusk", 0, 400, (0, "#1d2a6b", 1), (0.6, "#b0609a", 1), (1, "#ffc08a", 1)),
        '<rect width="1400" height="640" fill="url(#dusk)"/>',
        glow("sun", (1080, 340), (520, 300), "#fff3cf", 1),
        forest(dice, "far", [(0, 300), (400, 350), (900, 385), (1400, 340)], 44,
               ("#54508c", "#7a6a9c")),
        fade("field", 370, 640, (0, "#5fae6a", 1), (1, "#14484a", 1)),
        '<path d="M0 430C300 360 800 360 1400 420V640H0Z" fill="url(#field)"/>',
        creature("leafpup", 400, 430, 1.05), creature("sparkbit", 1010, 430, 1.0),
        creature("windling", 705, 400, 1.15), grass, specks(dice, 70, NEWS_SIZE, "#fff6a8", 6),
    )


def render(drawing: str, path: Path, quality: int) -> None:
    picture = subprocess.run(["rsvg-convert"], input=drawing.encode(), check=True,
                             stdout=subprocess.PIPE).stdout
    subprocess.run(["convert", "png:-", "-strip", "-sampling-factor", "4:4:4", "-quality",
                    str(quality), path], input=picture, check=True)


def main() -> None:
    render(landscape(), HERE / "art/default.jpg", 90)
    for draw in (winter, new_cards, cup, meadow):
        render(draw(), HERE / f"news/{draw.__name__.replace('_', '-')}.jpg", 85)
    icons = [HERE / f"icons/outrider-{size}.png" for size in ICON_SIZES]
    for size, icon in zip(ICON_SIZES, icons):
        subprocess.run(["rsvg-convert", f"--width={size}", f"--output={icon}",
                        HERE / "icons/outrider.svg"], check=True)
    subprocess.run(["convert", *icons, HERE / "icons/outrider.ico"], check=True)


if __name__ == "__main__":
    main()
