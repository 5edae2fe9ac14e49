"""A made-up shop in one of several shapes, with a definition for it. Its stock can change, and its pages go wrong."""

from tests.support.server import Reply

SHAPES = ("next", "range", "param", "api", "sitemap", "categories")
CLASSES = ("card", "price", "more", "next", "maker", "about")
FAULTS = ("status 500", "status 403", "status 404", "block page", "cut connection", "emptied list", "renamed class")

_WALL = "<title>Access denied</title><div id=cf><h2 class=why>Checking your browser</h2><form></form></div>"
_LAYOUT = (
    "<title>Shop</title><header class=top><a class=logo href=/>Shop</a><nav class=menu><ul class=tabs>"
    "<li class=tab>Sale</ul></nav></header><main class=content><h1 class=heading>Shop</h1>{}</main><footer></footer>"
)
_CARDS = "each: .card, fields: {name: b, price: .price}"
_PRODUCT = "product: {fields: {maker: .maker, about: .about}}"
_DEFINITIONS = {
    "next": "start_urls: [SITE/list/all/1]\npages: {list: {CARDS, next: a.next}, PRODUCT}",
    "range": "start_urls: [{url: 'SITE/list/all/${n}', for: {n: 1..30}}]\npages: {list: {CARDS}, PRODUCT}",
    "param": "start_urls: ['SITE/list/all/?page=1']\npages: {list: {CARDS, next: {param: page}}, PRODUCT}",
    "api": "start_urls: ['SITE/api?page=1']\n"
    "pages: {list: {format: json, each: card, fields: {name: name, price: price}, next: {param: page}}}",
    "sitemap": "start_urls: [{sitemap: SITE/sitemap}]\n"
    "pages: {product: {fields: {name: b, price: .price, maker: .maker, about: .about}}}",
    "categories": "start_urls: [SITE/categories]\n"
    "pages: {home: {follow: [{css: a.more, to: list}]}, list: {CARDS, next: a.next}, PRODUCT}",
}


class Shop:
    """`stock` has each product's price by its number. `faults` has a fault by the target of each page that has one."""

    def __init__(self, web, rng):
        self.web, self.shape, self.size = web, rng.choice(SHAPES), rng.choice((10, 20, 25))
        self.stock = {number: rng.randrange(5, 500) for number in range(rng.randrange(60, 200))}
        self.faults, self.renamed = {}, rng.choice(CLASSES)
        self._has_details, self._ends_with_404 = rng.random() < 0.6, rng.random() < 0.5
        # As on real sites, some products have no description, and some no page to speak of.
        self._undescribed, self._blank = rng.choice((0, 0.05, 0.3)), rng.choice((0, 0, 0.03))
        self._luck = [rng.random() for _ in range(1000)]
        web.routes = {"*": self._answer}

    def definition(self):
        cards = _CARDS + (", detail: {css: a.more, to: product}" if self._has_details else "")
        text = _DEFINITIONS[self.shape].replace("CARDS", cards).replace("SITE", self.web.url)
        return text.replace(", PRODUCT", f", {_PRODUCT}" if self._has_details else "")

    def _answer(self, hit):
        fault = self.faults.get(hit.target, "")
        if fault.startswith("status"):
            return Reply(status=int(fault[-3:]))
        if fault in ("block page", "cut connection"):
            return _WALL if fault == "block page" else Reply("<title>Sh", length=5000)
        page = self._page(hit, [] if fault == "emptied list" else list(self.stock))
        if fault != "renamed class" or page is None:
            return page
        return page.replace(f"class={self.renamed}", "class=x7").replace(f'"{self.renamed}":', '"x7":')

    def _page(self, hit, numbers):
        kind, *rest = hit.path.split("/")[1:]
        if kind == "p":
            return self._product(int(rest[0]))
        if kind == "sitemap":
            return self._sitemap(rest, numbers)
        if kind == "categories":
            return _LAYOUT.format("".join(f"<a class=more href=/list/{n}/1>{n}</a>" for n in range(4) if numbers))
        page = int(hit.query.get("page") or rest[1])
        if kind == "list" and rest[0] != "all":
            numbers = [number for number in numbers if number % 4 == int(rest[0])]
        shown = numbers[(page - 1) * self.size : page * self.size]
        if numbers and not shown and self._ends_with_404:
            return None
        if kind == "api":
            return '{"card": [' + ", ".join(f'{{"name": "n{n}", "price": {self.stock[n]}}}' for n in shown) + "]}"
        cards = "".join(f"<div class=card>{self._offer(n)}<a class=more href=/p/{n}>More</a></div>" for n in shown)
        has_more = page * self.size < len(numbers)
        return _LAYOUT.format(cards + f"<a class=next href=/list/{rest[0]}/{page + 1}>Next</a>" * has_more)

    def _offer(self, number):
        return f"<b>n{number}</b><i class=price>{self.stock[number]}</i>"

    def _product(self, number):
        if self._luck[number] > 1 - self._blank:
            return _LAYOUT.format("Coming soon")
        about = f"<p class=about>About {number}</p>" * (self._luck[number] >= self._undescribed)
        return _LAYOUT.format(f"{self._offer(number)}<p class=maker>Maker {number % 7}</p>{about}")

    def _sitemap(self, rest, numbers):
        if rest:
            outer, inner, paths = "urlset", "url", [f"/p/{n}" for n in numbers if n % 4 == int(rest[0])]
        else:
            outer, inner, paths = "sitemapindex", "sitemap", [f"/sitemap/{n}" for n in range(4) if numbers]
        entries = "".join(f"<{inner}><loc>{self.web.url}{path}</loc></{inner}>" for path in paths)
        return f'<?xml version="1.0"?><{outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{outer}>'
