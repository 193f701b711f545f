"""Searches for a situation that meets a goal, such as "these two rules both fire".

`goals` says what is wanted, as conditions. `steering` follows an unmet condition down to a fact
that could mend it, `variations` gives that fact a value, and `walk` repeats this until the goal is
met. The search is the same on every run, and is bounded by steps. Finding nothing proves nothing.
"""
