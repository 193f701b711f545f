"""Tells a site that a release has newer starter content, and merges it with the site's edits."""
