"""From a page to matches: CSS, XPath, JSON, tables, labels and structured data."""
