"""HTTP's rules: addresses, compression, cookies, media types, robots.txt and the names of downloads."""
