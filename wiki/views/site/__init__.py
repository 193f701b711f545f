"""Pages about the site as a whole: its settings, its manual and its sitemap."""
