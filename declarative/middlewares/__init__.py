"""The downloader middlewares that a definition's keys turn on."""
