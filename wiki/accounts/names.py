"""Decides when two spellings are the same person's name."""

import unicodedata


def name_key(name: str) -> str:
    """The form in which names are compared: without case, and in one Unicode form.

    It is worked out here because SQLite knows the case of ASCII letters alone, and PostgreSQL's
    answer depends on its locale. Accents count, so Emile and Émile are two people. The keys are
    stored, so a change to this function needs a migration.
    """
    folded = unicodedata.normalize("NFKC", name).casefold()
    # A Turkish keyboard capitalises i as İ, and ı as I.
    folded = folded.replace("i\N{COMBINING DOT ABOVE}", "i").replace("ı", "i")
    return unicodedata.normalize("NFKC", folded)
