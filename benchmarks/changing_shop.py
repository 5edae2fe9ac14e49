"""A made-up shop in one of several shapes, with a definition for it. Its stock can change, and its pages go wrong."""

import json
import re

from tests.support.server import Reply, redirect

SHAPES = ("next", "range", "param", "api", "sitemap", "categories")
CLASSES = ("card", "price", "more", "next", "maker", "about")
CATEGORIES = 4

_WALL = "<title>Access denied</title><div id=cf><h2 class=why>Checking your browser</h2><form></form></div>"
_LAYOUT = (
    "<!doctype html><html><title>Shop</title><body><header class=top><a class=logo href=/>Shop</a>{account}"
    "<nav class=menu><ul class=tabs><li class=tab>Sale</ul></nav></header><main class=content>{main}</main>"
    "<footer><p>1 Quay Road</p></footer></body></html>"
)
_CARDS = {"each": ".card", "fields": {"name": "b", "brand": "u", "price": {"css": ".price", "type": "price"}}}
_PRODUCT = {"maker": ".maker", "about": ".about"}


class Shop:
    """`stock` has each product's price by its number. `faults` has a fault by the target of each page that has one.

    `trouble` is one of the whole site. `elsewhere` is the address of another site.
    """

    def __init__(self, web, elsewhere, rng, shape):
        self.web = web
        self.elsewhere = elsewhere
        self.shape = shape
        self.size = rng.choice((10, 20, 25))
        self.stock = {number: rng.randrange(5, 500) for number in range(rng.randrange(60, 130))}
        self.faults = {}
        self.trouble = ""
        self.renamed = rng.choice(CLASSES)
        self.has_details = shape not in ("api", "sitemap") and rng.random() < 0.2
        self.has_total = self.has_login = self.has_lookup = self.requires_price = False
        self._ends_with_404 = rng.random() < 0.5
        # As on real sites, some products have no description, and some no page to speak of.
        self._undescribed = rng.choice((0, 0.05, 0.3))
        self._blank = rng.choice((0, 0, 0.03))
        self._luck = [rng.random() for _ in range(1000)]
        web.routes = {"*": self._answer, "/robots.txt": self._robots}

    @property
    def last_page(self):
        return -(-len(self.stock) // self.size)

    def definition(self):
        site = self.web.url
        cards = json.loads(json.dumps(_CARDS))
        cards["fields"]["price"]["required"] = self.requires_price
        pages = {"list": cards}
        start = f"{site}/list/all/1"
        if self.shape in ("next", "categories"):
            cards["next"] = ".pager a.next, .pager a.back"
        if self.shape == "range":
            start = {"url": site + "/list/all/${n}", "for": {"n": "1..14"}}
        elif self.shape == "param":
            start = f"{site}/list/all/?page=1"
            cards["next"] = {"param": "page"}
        elif self.shape == "api":
            start = f"{site}/api?page=1"
            fields = {"name": "name", "brand": "brand", "price": {"json": "price", "type": "price"}}
            cards |= {"format": "json", "each": "card", "fields": fields, "next": {"param": "page"}}
        elif self.shape == "sitemap":
            start = {"sitemap": f"{site}/sitemap"}
            pages = {"list": {"fields": cards["fields"] | _PRODUCT}}
        elif self.shape == "categories":
            start = {"url": f"{site}/categories", "to": "home"}
            pages["home"] = {"follow": [{"css": "a.more", "to": "list"}]}
        if self.has_details:
            cards["detail"] = {"css": "a.more", "to": "product"}
            pages["product"] = {"fields": _PRODUCT}
        if self.has_total:
            cards["total"] = "count" if self.shape == "api" else ".count"
        definition = {"start_urls": [start], "pages": pages, "watch": {"key": ["name"]}, "settings": {}}
        if self.has_login:
            definition["login"] = {"url": f"{site}/login", "form": {"user": "ada"}, "success": "a.out"}
        if self.has_lookup:
            definition["lookups"] = {"lands": {"url": f"{site}/lands/1", "to": "land"}}
            pages["land"] = {"each": "dl", "fields": {"name": "dt", "land": "dd"}, "next": "a.next"}
            cards["fields"]["land"] = {
                "css": "b",
                "transform": [{"lookup": {"in": "lands", "by": "name", "get": "land"}}],
            }
        return definition

    def _robots(self, hit):
        forbidden = [target for target, fault in self.faults.items() if fault == "robots.txt"]
        return Reply("User-agent: *\n" + "".join(f"Disallow: {target}$\n" for target in forbidden), type="text/plain")

    def _answer(self, hit):
        fault = self.faults.get(hit.target, "")
        if fault.startswith("status"):
            return Reply(status=int(fault[-3:]))
        if fault == "block page":
            return _WALL
        if fault == "cut connection":
            return Reply("<title>Sh", length=5000)
        if fault == "redirect to another site":
            return redirect(self.elsewhere)
        page = self._page(hit, [] if fault == "emptied list" else self._listed())
        if page is None:
            return None
        if fault == "renamed class":
            return page.replace(f"class={self.renamed}", "class=x7").replace(f'"{self.renamed}":', '"x7":')
        if fault == "required price lost":
            return page.replace("class=price", "class=x7")
        if fault == "half of the items lost":
            return page.replace("class=card", "class=x7", self.size // 2)
        if fault == "fatal error":
            return page[: len(page) * 2 // 3] + "<br><b>Fatal error</b>: out of memory"
        if fault == "cut without a length":
            return Reply(iter([page[: len(page) * 2 // 3].encode()]))
        return page

    def _listed(self):
        has_slid = self.trouble == "items slide" and len(self.web.targets()) > 2
        return list(self.stock)[3 * has_slid :]

    def _page(self, hit, numbers):
        kind, *rest = hit.path.split("/")[1:]
        if kind == "login":
            return "<a class=out>Log out</a>"
        if kind == "p":
            return self._product(int(rest[0]))
        if kind == "sitemap":
            return self._sitemap(rest, numbers)
        if kind == "lands":
            rows = "".join(f"<dl><dt>Thé {n}<dd>Land {n % 9}</dl>" for n in range(int(rest[0]) - 1, 200, 2))
            return self._framed(
                rows + (f"<a class=next href=/lands/{int(rest[0]) + 1}>On</a>" if rest[0] != "2" else "")
            )
        if kind == "categories":
            links = (f"<a class=more href=/list/{n}/1>{n}</a>" for n in range(CATEGORIES + 1) if numbers)
            return self._framed("".join(links))
        category = rest[0] if kind == "list" else "all"
        if category != "all":
            # The last category is small.
            numbers = [n for n in numbers if (CATEGORIES if n < 2 else n % CATEGORIES) == int(category)]
        return self._list(kind, category, int(hit.query.get("page") or rest[1]), numbers)

    def _list(self, kind, category, page, numbers):
        place = page
        if self.trouble == "addresses ignored":
            place = 1
        elif self.trouble == "endless pager":
            place = min(page, -(-len(numbers) // self.size))
        shown = numbers[(place - 1) * self.size : place * self.size]
        if numbers and not shown and self._ends_with_404:
            return None
        if kind == "api":
            return json.dumps({"card": [self._values(n) for n in shown], "count": len(numbers)})
        cards = "".join(f"<div class=card>{self._offer(n)}<a class=more href=/p/{n}>More</a></div>" for n in shown)
        pager = ""
        if self.trouble == "next turns back" and page > 1:
            pager = f"<a class=back href=/list/{category}/{page - 1}>Previous</a>"
        if page * self.size < len(numbers) or self.trouble == "endless pager":
            pager += f"<a class=next href=/list/{category}/{page + 1}>Next</a>"
        return self._framed(f"<p class=count>{len(numbers)} teas</p>{cards}<nav class=pager>{pager}</nav>")

    def _is_guest(self):
        targets = self.web.targets()
        return self.trouble == "login lost" and len(targets) > 3 and targets.count("/login") < 2

    def _framed(self, main):
        return _LAYOUT.format(account="" if self._is_guest() else "<a class=out>Log out</a>", main=main)

    def _values(self, number):
        name = f"Thé {number}"
        brand = f"Jardin é{number}"
        price = self.stock[number] + (7 if self._is_guest() else 0)
        spoiled = {
            "prices all 0": {"price": 0},
            "prices in cents": {"price": price * 100},
            "fields swapped": {"name": brand, "brand": name},
            "template shown": {"brand": "{{ tea.brand }}"},
            "letters garbled": {"brand": brand.encode().decode("cp1252")},
            "field emptied": {"brand": ""},
        }
        return {"name": name, "brand": brand, "price": price} | spoiled.get(self.trouble, {})

    def _offer(self, number):
        return "<b>{name}</b><u>{brand}</u><i class=price>{price}</i>".format(**self._values(number))

    def _product(self, number):
        if self.trouble == "one product everywhere":
            number = 1
        if self._luck[number] > 1 - self._blank:
            return self._framed("Coming soon")
        about = f"<p class=about>About {number}</p>" if self._luck[number] >= self._undescribed else ""
        return self._framed(f"{self._offer(number)}<p class=maker>Maker {number % 7}</p>{about}")

    def _sitemap(self, rest, numbers):
        if rest:
            tags = ("urlset", "url")
            paths = [f"/p/{n}" for n in numbers if n % CATEGORIES == int(rest[0])]
        else:
            tags = ("sitemapindex", "sitemap")
            paths = [f"/sitemap/{n}" for n in range(CATEGORIES) if numbers]
        entries = "".join(f"<{tags[1]}><loc>{self.web.url}{path}</loc></{tags[1]}>" for path in paths)
        return (
            f'<?xml version="1.0"?><{tags[0]} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{tags[0]}>'
        )


def number_in(name):
    return int(re.findall(r"\d+", name)[0])
