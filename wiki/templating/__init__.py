"""What templates need: the Jinja environment, and quick URL reversing."""
