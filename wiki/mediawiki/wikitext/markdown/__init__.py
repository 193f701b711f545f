"""Writes an HTML tree as an article's Markdown."""
