"""Tools for people who write rules: examples, rules in plain English, and comparing rulebooks."""
