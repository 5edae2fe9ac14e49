"""What every page shares: the frame, the style sheet and the covers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from textwrap import wrap

from declarative.practice.books import Book

SHOP = "The Paper Heron"
_MENU = {
    "/index.html": "Books",
    "/bestsellers.html": "Bestsellers",
    "/events.html": "Events",
    "/stockroom": "Stockroom",
    "/offers.html": "Offers",
    "/account": "Account",
}

STYLE = """
body { --ink: #2d2a26; --paper: #faf6ee; --accent: #25605a; margin: 0; color: var(--ink); background: var(--paper);
  font: 17px/1.5 Georgia, serif }
body.fresh { --paper: #f3f4fa; --accent: #4b3fa7; font-family: system-ui, sans-serif }
a { color: var(--accent) }
header { display: flex; flex-wrap: wrap; gap: 1em 2em; align-items: baseline; padding: 1em 2em;
  background: var(--accent); color: white }
header strong { font-size: 1.5em }
header a { color: white; margin-right: 1em; text-decoration: none }
main, footer { max-width: 60em; margin: 1.5em auto; padding: 0 2em }
footer { opacity: .7; font-size: .85em }
img { max-width: 100%; border-radius: 3px; box-shadow: 0 2px 8px #0003 }
.shelf, .tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(9.5em, 1fr)); gap: 2em }
.shelf h3, .shelf p, .tiles h2 { margin: .2em 0; font-size: 1em }
.spread, .sheet { display: flex; flex-wrap: wrap; gap: 2.5em }
.spread > :last-child, .sheet > :last-child { flex: 1 1 20em }
.price_color, .amount { font-weight: bold }
.breadcrumb, .turn, .paging { display: flex; gap: 1.5em; padding: 0; margin: 2em 0; list-style: none }
.trail > * { margin-right: 1.5em }
.star-rating, .score { color: #c58a12 }
.One::before { content: "★☆☆☆☆" } .Two::before { content: "★★☆☆☆" } .Three::before { content: "★★★☆☆" }
.Four::before { content: "★★★★☆" } .Five::before { content: "★★★★★" }
table { border-collapse: collapse }
th, td { padding: .4em 1.5em .4em 0; border-bottom: 1px solid #0002; text-align: left; vertical-align: top }
dt { font-weight: bold } dd { margin: 0 0 .5em }
label { display: block; margin: .7em 0 }
input, button { font: inherit; padding: .2em .7em }
"""


@dataclass(frozen=True)
class Visit:
    """A request, as the pages see it. `origin` is the site's own URL."""

    origin: str
    query: Mapping[str, str]
    form: Mapping[str, str]
    cookie: str


@dataclass(frozen=True)
class Answer:
    body: str | bytes
    type: str = "text/html"
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


def page(title: str, content: str, *, look: str = "classic", status: int = 200) -> Answer:
    menu = " ".join(link(path, name) for path, name in _MENU.items())
    body = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)} | {SHOP}</title>
<link rel="stylesheet" href="/style.css">
</head>
<body class="{look}">
<header><strong>{SHOP}</strong><nav>{menu}</nav></header>
<main>
{content}
</main>
<footer>Rubberneck's practice shop. It runs on your own computer, and everything in it is made up.</footer>
</body>
</html>
"""
    return Answer(body, status=status)


def not_found() -> Answer:
    return page("Not found", "<p>There is no such page.</p>", status=404)


def link(path: str, text: str) -> str:
    return f'<a href="{path}">{escape(text)}</a>'


def money(amount: float) -> str:
    return f"£{amount:.2f}"


def cover(book: Book) -> Answer:
    hue = book.number * 47 % 360
    lines = "".join(
        f'<text x="100" y="{60 + 27 * n}">{escape(line)}</text>' for n, line in enumerate(wrap(book.title, 14))
    )
    body = f"""<svg xmlns="http://www.w3.org/2000/svg" width="200" height="280" viewBox="0 0 200 280">
<rect width="200" height="280" fill="hsl({hue} 35% 32%)"/>
<circle cx="{40 + book.stock * 4}" cy="205" r="26" fill="hsl({hue + 40} 65% 72%)"/>
<path d="M0 230Q50 {180 + book.rating * 8} 100 228T200 220V280H0Z" fill="hsl({hue} 35% 20%)"/>
<g fill="#fdf8ec" font-family="Georgia, serif" font-size="21" text-anchor="middle">{lines}</g>
</svg>
"""
    return Answer(body, "image/svg+xml")
