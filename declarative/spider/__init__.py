"""From a definition's start URLs, link rules, pagination and login to requests."""
