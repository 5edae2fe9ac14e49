"""The generated spider, which turns start URLs, link rules and pagination into requests, and pages into items."""
