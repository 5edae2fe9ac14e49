"""The crawl of real pages as a Scrapy user would write it.

scrapy_real.py BASE_URL OUT.jsonl
"""

import sys

import scrapy
from scrapy.crawler import CrawlerProcess


def first(values) -> str | None:
    return next(filter(None, map(str.strip, values)), None)


def texts(matches):
    return (" ".join(match.xpath("string()").get().split()) for match in matches)


class Real(scrapy.Spider):
    name = "real"
    allowed_domains = ("127.0.0.1",)

    def parse(self, response):
        yield from response.follow_all(css="a.index", callback=self.index)

    def index(self, response):
        yield from response.follow_all(css="a.page", callback=self.page)

    def page(self, response):
        yield {
            "title": first(texts(response.css("title"))),
            "heading": first(texts(response.css("h1"))),
            "description": first(response.css("meta[name=description]::attr(content)").getall()),
            "footer": first(texts(response.css("#footer a, .footer a"))),
            "privacy": first(response.xpath("//a[contains(., 'Privacy')]/@href").getall()),
            "images": list(filter(None, map(str.strip, response.css("img::attr(src)").getall()))),
        }


if __name__ == "__main__":
    process = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS": 16,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
            "DOWNLOAD_DELAY": 0,
            "FEEDS": {sys.argv[2]: {"format": "jsonlines", "overwrite": True}},
            "LOG_LEVEL": "WARNING",
            "REMOTE_CONTROL_ENABLED": False,
            "ROBOTSTXT_OBEY": True,
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(Real, start_urls=[f"{sys.argv[1]}/index.html"])
    process.start()
