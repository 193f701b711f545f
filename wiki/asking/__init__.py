"""Reads a situation from a player's own words.

A miss is fine, and a misreading is the worst bug: whatever could mean two things is left unread.
The words for a game's facts come from its data. Only English grammar is written here.
"""
