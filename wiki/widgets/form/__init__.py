"""A widget's form: what was typed, where that is written, its controls and its errors."""
