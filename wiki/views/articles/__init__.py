"""Pages for reading, editing and managing articles and rulings."""
