"""A game's rulings and profiles as spreadsheets."""
