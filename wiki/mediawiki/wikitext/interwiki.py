"""Recognises links to other wikis. An export does not list their prefixes or their addresses."""

import re

from django.conf.locale import LANG_INFO

_LANGUAGES = {*LANG_INFO, "zh", "simple"}
_WELL_KNOWN = {"commons", "fandom", "meta", "mw", "w", "wikia", "wikipedia", "wikt", "wiktionary"}
# Titles start with a capital, so editors write only a prefix in lower case.
_PREFIXED = re.compile(r":?(?P<prefix>[A-Za-z][a-z0-9-]{0,30}):(?P<space> ?)\S")


def is_interwiki(target: str) -> bool:
    """Whether a link that names no page or namespace of this wiki is for another wiki."""
    match = _PREFIXED.match(target)
    if match is None:
        return False
    prefix = match["prefix"]
    is_known = prefix.lower() in _LANGUAGES or prefix.lower() in _WELL_KNOWN
    if match["space"]:
        return is_known and prefix.islower()
    return is_known or prefix.islower()


def is_language_link(target: str) -> bool:
    """Whether such a link only lists the page in another language, beside the text."""
    return target.partition(":")[0] in _LANGUAGES
