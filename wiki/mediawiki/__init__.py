"""Imports a MediaWiki XML export, which the code calls a dump.

`dump` reads the file into a scratch database, and `planning` gives each page its title here.
`importing` then takes the pages in batches: `preparing` converts their revisions, with `articles`
and `wikitext`, and `saving` commits them.

A "note" is a line of the report that the command prints at the end.
"""
