"""Downloaders make one exchange; their middlewares add redirects, retries, cookies and the rest."""

from rubberneck.downloader.base import Downloader, DownloaderMiddleware
from rubberneck.downloader.chromium_path import find_chromium
from rubberneck.downloader.http import errors
from rubberneck.downloader.http.passwords import AwaitsChallenge
from rubberneck.downloader.http.session_pool import SessionPoolDownloader
from rubberneck.downloader.http.urllib import UrllibDownloader
from rubberneck.downloader.middlewares.cache import Fresh, expire
from rubberneck.downloader.middlewares.challenge import ChallengeDownloaderMiddleware
from rubberneck.downloader.middlewares.cookie_file import read_cookie_file
from rubberneck.downloader.middlewares.cookies import Anonymous, with_cookies
from rubberneck.downloader.middlewares.redirect import Hops, first_hop, shares_secrets
from rubberneck.downloader.middlewares.retry import RetryDownloaderMiddleware, is_passing

__all__ = [
    "Anonymous",
    "AwaitsChallenge",
    "ChallengeDownloaderMiddleware",
    "Downloader",
    "DownloaderMiddleware",
    "Fresh",
    "Hops",
    "RetryDownloaderMiddleware",
    "SessionPoolDownloader",
    "UrllibDownloader",
    "errors",
    "expire",
    "find_chromium",
    "first_hop",
    "is_passing",
    "read_cookie_file",
    "shares_secrets",
    "with_cookies",
]
