"""Long work that a moderator starts and watches: importing a spreadsheet, and copying a game."""
