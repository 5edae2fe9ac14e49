"""One item per page, about its links."""

from contextlib import suppress

from rubberneck.model import Item, Response
from rubberneck.model.component import Stream
from rubberneck.spider.base import SpiderMiddleware
from rubberneck.web import urls


class LinkStatsSpiderMiddleware(SpiderMiddleware):
    """Gives `url`, `depth`, `links` (how many http and https links) and `same_domain_ratio` (null with no links)."""

    def process_output(self, response: Response, output: Stream) -> Stream:
        is_page = response.ok and response.request.role == "page"
        if is_page and response.kind != "binary":
            own, domains = _domain(response.url), []
            for element in response.html.iter("a", "area"):
                if (link := element.get("href")) is not None:
                    with suppress(urls.BadUrl):
                        domains.append(_domain(urls.join(response.base_url, link)))
            yield Item(
                {
                    "url": response.url,
                    "depth": response.request.depth,
                    "links": len(domains),
                    "same_domain_ratio": domains.count(own) / len(domains) if domains else None,
                },
                type="link_stats",
            )
        yield from output


def _domain(url: str) -> str:
    return urls.split(url).hostname.removeprefix("www.")
