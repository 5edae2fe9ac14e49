# For the practice site. Start it with `rubberneck-yaml demo --serve`, and give its address as --var site=...
name: mixed
description: The practice shop's offers. YAML does what it can, and mixed.py does the rest.
python: mixed.py
vars:
  site: http://127.0.0.1:8000

start_urls:
  - ${site}/offers.html

pages:
  offers:
    each: .offer
    fields:
      title: a
      price: {css: .price, type: price}
      discount: {css: .discount, type: int}
      voucher:
        css: button
        attr: data-voucher
        transform:
          - python: from_base64  # called with each value
    process: add_sale_price  # called with each item

output: mixed.csv
