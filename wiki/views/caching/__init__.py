"""The cache of whole pages."""
