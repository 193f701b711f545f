"""The forms for drafts, for their items, and for games."""
