"""The application layer: every operation of the product, with results as data."""
