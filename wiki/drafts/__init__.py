"""Drafts of a rulebook: editing one, reviewing its impact, and publishing it."""
