"""Splits each line of a text list into its bullet, count, name, cost and what follows them.

Builders and languages differ in their words, so a line is known by its shape wherever possible.
"""

import re
import unicodedata
from dataclasses import dataclass

from resolver.names import name_key, tidy_name
from wiki.armies.army import ArmyError

_MOST_CHARACTERS = 100_000
_MOST_LINES = 2000
_LONGEST_LINE = 2000

_POINTS_WORD = r"(?:pts?|points?|punkte?|pkte?|puntos?|ptos|punti|punten|pontos|ポイント|分)\.?"
_NUMBER = r"(?P<plus>\+)?(?P<points>\d{1,2}[,.' ]\d{3}|\d{1,5})"
_COSTS = [
    # "(80 points)", "[4 PL, 80pts]" and "(170)". Any one word will do: it may be translated.
    re.compile(
        rf"[(\[](?:-?\d+ ?\w{{2}}, )*{_NUMBER} ?(?P<word>[^\W\d_]{{1,12}}\.?)?"
        r"(?:, -?\d+ ?\w{2})*[)\]]"
    ),
    # "- 80 pts" and "1990/2000 pts"
    re.compile(rf" {_NUMBER}(?: ?/ ?\d{{1,5}})? ?(?P<word>{_POINTS_WORD})(?=$|:)", re.IGNORECASE),
    re.compile(rf" - (?P<word>PC|WJ|WB): {_NUMBER}"),
]
_BULLET = re.compile(r"\s*(?:[•◦●○▪‣·・∙└↳]\s*|[-–*.>]\s+)*")
_MARKUP = re.compile(r"\*\*|__|```")
# "Char1: ", "2. " and "[Short name 1] "
_NUMBERING = re.compile(r"(?:[A-Za-z]{1,5}\d{1,2} ?: |\d{1,2}[.)] |\[[^\[\]]{1,40}\] (?=\w))")
_COUNT = re.compile(r"(?:\d{1,3} with |\d{1,3} ?[x×] |[x×]\d{1,3} |\d{1,3} )", re.IGNORECASE)
_TRAILING_COUNT = re.compile(r" [x×] ?\d{1,3}$")
_SIGNATURE = re.compile(
    r"^(?:exported|created|generated) (?:with|by)\b|^app ?:|https?://|\bv\d+\.\d+\.\d",
    re.IGNORECASE,
)
_ENHANCEMENT_LABELS = {
    *("e", "enhancement", "enhancements", "optimisation", "optimisations", "amelioration"),
    *("verbesserung", "verbesserungen", "aufwertung", "aufwertungen", "mejora", "mejoras"),
    *("potenziamento", "potenziamenti", "強化"),
}


@dataclass(frozen=True)
class Line:
    """One line. In "• 2x Rider [40 pts]: Spear", `name` is "Rider" and `rest` is "Spear"."""

    text: str
    name: str
    rest: str
    # Where the text starts, after any bullet. It shows which lines belong to which.
    column: int
    bullet: str
    has_count: bool
    points: int | None
    # The cost is written "(170)", or "(+10 pts)".
    is_cost_bare: bool
    is_cost_extra: bool
    # A blank line or a dashed rule comes before it.
    starts_block: bool

    @property
    def is_signature(self) -> bool:
        """Whether it names the builder that wrote the list."""
        # A build's number looks like a bare cost: "v1.2.0 (94)".
        has_cost = self.points is not None and not self.is_cost_bare
        return not has_cost and bool(_SIGNATURE.search(self.text))

    @property
    def is_attachment(self) -> bool:
        """Whether it says that its unit is joined to the others under the same heading."""
        return name_key(self.text).startswith("attached as ")

    @property
    def is_marked_as_heading(self) -> bool:
        return self.text.startswith(("#", "+", "=", "&", "--"))

    @property
    def looks_like_heading(self) -> bool:
        if self.is_marked_as_heading:
            return True
        if self.points is not None or self.has_count or self.bullet:
            return False
        return self.text.isupper() or self.text.endswith(":") or self.text[-1].isdigit()

    @property
    def enhancement(self) -> str:
        """What follows a label such as "Enhancement:", without its cost. Blank if there is none."""
        label, _, named = self.text.partition(":")
        if name_key(label) in _ENHANCEMENT_LABELS:
            return tidy_name(parse_line(named).name)
        return ""


def parse_lines(text: str) -> list[Line]:
    """The lines that hold a letter or a digit. Raises `ArmyError` if there is too much."""
    if len(text) > _MOST_CHARACTERS:
        raise ArmyError(f"This has over {_MOST_CHARACTERS:,} characters, and is no army list.")
    texts = text.splitlines()
    if len(texts) > _MOST_LINES:
        raise ArmyError(f"This has over {_MOST_LINES:,} lines, which is too long for an army list.")
    lines = []
    starts_block = True
    for number, line_text in enumerate(texts, start=1):
        if len(line_text) > _LONGEST_LINE:
            raise ArmyError(
                f"Line {number} is over {_LONGEST_LINE:,} characters long. "
                "An army list has each unit on a line of its own."
            )
        is_blank = not any(letter.isalnum() for letter in line_text)
        if not is_blank:
            lines.append(parse_line(line_text, starts_block=starts_block))
        starts_block = is_blank
    return lines


def parse_line(raw: str, *, starts_block: bool = False) -> Line:
    visible = "".join(letter for letter in raw if unicodedata.category(letter) != "Cf")
    plain = _MARKUP.sub("", unicodedata.normalize("NFKC", visible)).expandtabs(2)
    after_bullet = _without(_BULLET, plain)
    column = len(plain) - len(after_bullet)
    text = " ".join(after_bullet.split())

    numbered = _without(_NUMBERING, text)
    counted = _without(_COUNT, numbered)
    cost = _find_cost(counted)
    if cost:
        name, rest = counted[: cost.start()], counted[cost.end() :]
    else:
        name, _, rest = counted.partition(":")
    return Line(
        text=text,
        name=tidy_name(_TRAILING_COUNT.sub("", name.strip(" -–—:,+#="))),
        rest=rest.strip(" -–—:,"),
        column=column,
        bullet=plain[:column].strip(),
        has_count=counted != numbered,
        points=int(re.sub(r"\D", "", cost["points"])) if cost else None,
        is_cost_bare=bool(cost and not cost["word"]),
        is_cost_extra=bool(cost and cost["plus"]),
        starts_block=starts_block,
    )


def _without(prefix: re.Pattern[str], text: str) -> str:
    found = prefix.match(text)
    return text[found.end() :] if found else text


def _find_cost(text: str) -> re.Match[str] | None:
    """The line's first cost that has a word, or else its last: "Riders (5) [80 pts]" costs 80."""
    costs = [cost for pattern in _COSTS for cost in pattern.finditer(text) if cost.start() > 0]
    costs.sort(key=re.Match.start)
    for cost in costs:
        if cost["word"]:
            return cost
    return costs[-1] if costs else None
