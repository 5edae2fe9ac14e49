"""`record` and `test`: saved pages, and the items that they should give."""
