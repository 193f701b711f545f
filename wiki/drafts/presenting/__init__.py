"""Works out what the pages about drafts and rules show. Nothing here changes anything."""
