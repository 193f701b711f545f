"""SQLite in bad times: reading from a full disk, and replacing a damaged file."""
