"""Review of proposed edits, blocks, and what moderators do to articles."""
