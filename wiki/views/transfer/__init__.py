"""Pages for spreadsheets, and redirects from MediaWiki's addresses."""
