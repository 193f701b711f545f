"""Follows a set of catalogues' links to find their units. Nothing here uses Django.

`library` resolves the links, `modifiers` judges what is hidden and what is required, `offers` says
which faction each unit belongs to, `contents` walks one unit, and `finding` makes it a profile.
"""
