# rubberneck-yaml run sites/structured.yaml --var urls=/path/to/urls.txt --set max_pages=5000
name: structured
description: The text, links and structured data of pages on any site, spreading out from a list of URLs.
vars:
  urls: urls.txt  # a URL a line; a relative path starts from this file's folder

start_urls:
  - from_file: ${urls}

pages:
  page:
    fields:
      url: {value: '${page.url}'}
      text: body
      links:
        css: 'a[href]:not([href=""]):not([href^="javascript:"]):not([href^="mailto:"]):not([href^="tel:"])'
        type: url
        many: true
      data: {structured: all, many: true}  # JSON-LD, microdata and OpenGraph
    follow:
      - a

settings:
  allowed_domains: any
  max_pages: 1024

expect:
  max_failed: 50%  # many links on the open web lead to sites that are gone, or that turn crawlers away

output: structured.jsonl
