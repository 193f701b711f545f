"""Remembers the forms that were just sent, so that one sent twice is acted on once."""
