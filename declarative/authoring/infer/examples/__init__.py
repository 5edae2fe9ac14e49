"""From values that a person points out to the fields, and the list, that have them."""
