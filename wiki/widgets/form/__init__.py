"""A widget's form: what was typed, where it is stored, and its controls."""
