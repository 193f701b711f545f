"""The limits on the size of an imported file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ImportLimits:
    """The largest whole file, and the largest revision or upload in it, after decompression."""

    import_bytes: int = 16 * 1024**3
    import_item_bytes: int = 16 * 1024**2
    # All the catalogues of one import. They are held in memory, to follow their links.
    catalogue_bytes: int = 120_000_000
