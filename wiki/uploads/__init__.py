"""Images that editors upload: checking, re-encoding and storing them."""
