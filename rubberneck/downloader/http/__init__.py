"""The downloaders that speak HTTP themselves, and what they share."""
