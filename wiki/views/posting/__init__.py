"""Keeps a posted form safe: from being lost, acted on twice, or overwriting unseen."""
