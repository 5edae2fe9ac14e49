# rubberneck-yaml run sites/archive.yaml --var site=https://example.org/ --set max_depth=3
name: archive
description: A copy of a site's pages, and a list of them with figures about their links.
vars:
  site: https://quotes.toscrape.com/

start_urls:
  - ${site}

pages:
  page:
    follow:
      - a, area  # links to other sites are counted, but not followed

settings:
  max_depth: 2  # how many links away from the start
  cache: 1d     # a later run asks only for older pages, and only whether they have changed

components:
  downloader_middlewares:
    - archive: {path: pages}  # saves each page at a path that mirrors its URL
  spider_middlewares:
    - link_stats  # one item a page: url, depth, links, same_domain_ratio

output: archive.csv
