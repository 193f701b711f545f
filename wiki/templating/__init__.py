"""What templates need: the Jinja environment, the badge, a template tag and quick URL reversing.

`jinja` and `badges` do not use Django, because widgets import them.
"""
