"""Profiles: articles that hold a model's numbers and abilities. Importing and finding them."""
