"""Spiders turn responses into items and further requests."""

from rubberneck.spider.base import Spider, SpiderMiddleware

__all__ = ["Spider", "SpiderMiddleware"]
