"""Accounts, roles, signing in, rate limits and the site's settings."""
