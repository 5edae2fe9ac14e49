"""A PDF as a simple page. A PDF only says where to draw each character and line, so all structure is worked out.

`file` draws the pages, `text` makes words and lines, and `ruling` finds the rules. `layout` divides a page into
paragraphs and tables, with `aligned` for tables that have no grid. `columns`, `rows` and `tables` read a table,
`margins` tells a page's head and foot from one, and `markup` writes the HTML. Distances are in points from the top
left, or in ems of the text's size.
"""
