"""Picking a charger, a target and abilities by name."""
