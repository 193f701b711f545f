"""The site's pages. Views check access, call an operation and render a template."""
