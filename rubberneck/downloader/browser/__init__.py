"""The `browser` downloader: Chromium runs a page's scripts, and a plain downloader makes all its requests."""

from rubberneck.downloader.browser.downloader import BrowserDownloader

__all__ = ["BrowserDownloader"]
