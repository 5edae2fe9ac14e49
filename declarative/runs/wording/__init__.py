"""Results as sentences, for the terminal and the report."""
