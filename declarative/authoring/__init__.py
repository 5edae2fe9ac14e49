"""Writing, checking and mending a definition: `try`, `init`, `record`, `test` and `repair`."""
