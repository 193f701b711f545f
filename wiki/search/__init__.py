"""Full-text search: the index, the query parser and the ranking.

The index has no access checks of its own, so only published text is ever put in it.
"""
