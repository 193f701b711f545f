"""One game as a folder of plain files: reading, checking, importing and exporting it."""
