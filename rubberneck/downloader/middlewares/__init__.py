"""The built-in downloader middlewares, one to a module."""
