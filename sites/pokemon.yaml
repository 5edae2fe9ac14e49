name: pokemon
description: Every Pokémon in the National Pokédex, with its picture.
vars:
  site: https://bulbapedia.bulbagarden.net

start_urls:
  - ${site}/wiki/List_of_Pokémon_by_National_Pokédex_number

pages:
  pokedex:
    follow:
      - css: table.roundy a[title$="(Pokémon)"]
        to: pokemon

  # These pages have few class names, so the fields are found by the wiki's links and labels.
  # Where a page has several forms or generations, each field reads the first.
  pokemon:
    fields:
      number:
        xpath: '//a[contains(@title, "National Pokédex")][starts-with(normalize-space(), "#")]'
        type: int
      name: {css: h1, regex: '(.+) \(Pokémon\)', required: true}
      types:  # the page fills unused places with a hidden type, "Unknown"
        xpath: (//a[@title="Type"]/ancestor::td[1]//table//table)[1]//a[normalize-space() != "Unknown"]
        many: true
      stats:
        xpath: (//th[div/a = "HP"])[1]/ancestor::table[1]
        fields:
          hp: {label: HP, type: int}
          attack: {label: Attack, type: int}
          defense: {label: Defense, type: int}
          sp_attack: {label: Sp. Atk, type: int}
          sp_defense: {label: Sp. Def, type: int}
          speed: {label: Speed, type: int}
      image:  # the first picture after the number; it is saved, and the field holds its path
        xpath: '//a[contains(@title, "National Pokédex")][starts-with(normalize-space(), "#")]/following::img[1]'
        type: image
      url: {value: '${page.url}'}

settings:
  rate: 2     # requests a second
  cache: 30d  # until then, another run fetches nothing again

output: [pokemon.db, pokemon.json]
