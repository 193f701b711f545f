"""Pages for games, their rules, and drafts of those."""
