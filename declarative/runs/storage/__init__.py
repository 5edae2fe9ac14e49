"""A site's runs on disk."""
