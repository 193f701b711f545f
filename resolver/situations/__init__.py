"""Facts, and reading a situation from JSON, a URL or a file."""
