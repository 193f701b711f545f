"""Pages for recent changes, discussions and reports."""
