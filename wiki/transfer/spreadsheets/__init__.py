"""A game's rulings as a CSV file."""
