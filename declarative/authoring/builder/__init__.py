"""Builds a definition from clicks on a page, for the studio.

`session` has the pages that are open, each a `tab` with its `snapshot`. `actions` carries out a click: `columns`,
`rows` or `links` makes an `edit` of the text, by the rule that `pointing` finds, and `effects` checks that it does what
was asked and no more. `preview` says what the text finds.
"""
