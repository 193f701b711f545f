"""Closed-form measurements of round bases and polygons, in inches and degrees.

Nothing here knows a game: what a measurement means is for the rules to say.
"""
