"""Where static files are kept, and what their addresses are."""

from functools import cached_property
from typing import Any

from whitenoise.compress import Compressor
from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Storage that gives hashed names once `set-up` has collected the files, else plain ones."""

    support_js_module_import_aggregation = True
    max_post_process_passes = 10  # It takes one for each link in the longest chain of imports.

    def stored_name(self, name: str) -> str:
        if not self.hashed_files:
            return name
        return str(super().stored_name(name))

    def url(self, name: str, force: bool = False) -> str:
        """A file's address. It is remembered, since every page asks for several."""
        if force or not self.hashed_files:
            return str(super().url(name, force))
        if name not in self._urls:
            self._urls[name] = super().url(name)
        return self._urls[name]

    @cached_property
    def _urls(self) -> dict[str, str]:
        return {}

    def create_compressor(self, **options: Any) -> Compressor:
        # At its highest setting, Brotli would add seconds to every start.
        return Compressor(**options, use_brotli=False)
