name: books
description: Every book in a shop that was made for practising on.
vars:
  site: https://books.toscrape.com

start_urls:
  - ${site}/index.html

pages:
  listing:  # the first page type reads the start URLs
    follow:
      - css: article.product_pod h3 a
        to: book
    next: li.next a

  book:
    fields:
      title: {css: h1, required: true}
      price: {css: .product_main .price_color, type: price}
      stock: {css: .product_main .availability, type: int}
      rating:  # the page has it only as a class: "star-rating Four"
        css: .product_main .star-rating
        attr: class
        regex: One|Two|Three|Four|Five
        transform:
          - map: {One: 1, Two: 2, Three: 3, Four: 4, Five: 5}
        type: int
      category: .breadcrumb li:nth-child(3)
      upc: {label: UPC}
      description: '#product_description + p'
      cover: {css: '#product_gallery img', type: url}
      url: {value: '${page.url}'}

output: books.csv
