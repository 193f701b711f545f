"""Reads a MediaWiki XML dump into a scratch database."""
