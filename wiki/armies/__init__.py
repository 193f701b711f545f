"""Reads a player's army from a roster or a text list. Nothing here stores or logs any of it."""
