"""Backs up and restores the whole site."""
