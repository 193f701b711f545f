"""Plain text tools: diffs and merges, words and stems, and YAML."""
