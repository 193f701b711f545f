"""Each worker's cache, and the stamps that say when an entry is out of date."""
