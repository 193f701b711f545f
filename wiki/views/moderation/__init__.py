"""Pages for moderators and administrators."""
