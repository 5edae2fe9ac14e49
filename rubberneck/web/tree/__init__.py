"""A page's tree, with its selectors and forms."""
