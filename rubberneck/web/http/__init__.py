"""HTTP's rules: addresses, cookies, media types, robots.txt and the names of downloads."""
