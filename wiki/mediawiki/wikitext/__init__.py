"""Converts wikitext to the article syntax, by the steps that MediaWiki takes to render it.

`braces` parses the templates, and `templates` expands them. `convert` then makes HTML of the text,
with `blocks`, `quotes`, `links` and `extension_tags`. `html_tree` parses that HTML, and `markdown`
writes it out. Whatever a later step must not alter is set aside in `placeholders`.
"""
