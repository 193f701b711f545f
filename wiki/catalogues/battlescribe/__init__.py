"""Reads BattleScribe's catalogues, game systems and rosters. Nothing here uses Django."""
