"""Pages that show widgets: a question's own page, articles, and sharing."""
