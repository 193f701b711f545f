"""Importing profiles from BattleScribe catalogues, and proposing effects for their abilities."""
