"""A crawl as a run: its store, resume, health, outputs, summary and report."""
