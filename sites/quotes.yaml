name: quotes
description: Every quote on a site that was made for practising on, with facts about its author.
vars:
  site: https://quotes.toscrape.com

start_urls:
  - ${site}/page/1/

pages:
  listing:
    each: .quote  # one item for each match
    fields:
      text: .text
      author: .author
      tags: {css: a.tag, many: true}
    detail:  # the item goes on at the author's page, which is fetched once for all their quotes
      css: a[href*="/author/"]
      to: author
    next: li.next a

  author:
    fields:
      born: {css: .author-born-date, type: date}
      birthplace: {css: .author-born-location, regex: '^(?:in )?(.+)'}

output: quotes.jsonl
