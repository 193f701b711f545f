"""Keeps a copied game in step with its parent: the game that it was copied from."""
