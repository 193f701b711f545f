"""Articles in the search index: putting them there, and finding them."""
