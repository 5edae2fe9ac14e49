"""`watch`: compares a run's items with those that are known, keeps the changes, and tells people of them."""
