"""Pages about the site as a whole: the manual and the sitemap."""
