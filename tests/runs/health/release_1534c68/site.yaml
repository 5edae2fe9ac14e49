start_urls: [http://seeds.example/0]
pages:
  list:
    each: li
    fields: {name: b, price: {css: i, type: int}}
    next: a.on
watch: {key: [name]}
