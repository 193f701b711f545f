"""Converts wikitext to the article syntax."""
