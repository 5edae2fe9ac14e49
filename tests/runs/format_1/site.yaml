name: shop
start_urls: [http://shop.example/list/1]
pages:
  listing:
    each: li
    fields: {name: b}
    unique: [name]
    detail: {css: a, to: product}
    next: a.next
  product:
    fields: {price: {css: p, type: price}}
settings: {concurrency: 1, retries: 0, rate: unlimited}
