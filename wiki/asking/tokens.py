"""Cuts a typed sentence, or a phrase of a game's, into words and numbers."""

import re
from dataclasses import dataclass, replace

from wiki.asking import english
from wiki.text.folding import fold

PAUSE = ","

_NUMBER_WORDS = {word: str(value) for value, word in enumerate(english.NUMBER_WORDS.split())}
_PARTS = {"a half": "1/2", "a quarter": "1/4", "three quarters": "3/4"}
_PART = "|".join([*map(re.escape, _PARTS), r"\d/\d(?![\d\"″])"])
_SIGNS = {"plus": "+", "minus": "-", "−": "-", "–": "-"}
_SAME_MARKS = dict(zip("–−≤≥≈±*×", "--<>~+xx", strict=True)) | dict.fromkeys("'’′", "feet")
_SAME_MARKS |= {"&": "and", "w/": "with", "w": "with", "w/o": english.NOT}
_SAME_MARKS |= {"n": "and", "@": "at", "b4": "before", "tgt": "target", "u": "you"}
# “in” is a unit only where it cannot begin “in cover”.
_UNIT = r"""(?: \ ?(?:["″”“]|''|’’) | [ -]?(?:inch(?:es|s|er)?|ins|cm)\b | in\b
  | \ in\b(?=\ ?(?:$|[,.;?!])
    | \ (?:away|apart|from|to|off|out|up|charge)\b) )"""
_END_OF_A_FIGURE = r"""$|[,.;?!"″”]|\ ?(?:inch|in\b|away)"""
_TOKEN = re.compile(
    rf"""
    # This could be a decimal, so it is only a word.
    (?P<thousands> \d+(?:,\d{{3}})+(?!\d) )
    | (?P<sign> (?<![^\s(,;:]) (?:[-+−–] | (?:plus|minus)\ ) )?
    (?P<number>
        (?:\d+\ )?\d\d?/\d\d?(?!\d) | \d*\ ?[¼½¾⅛⅜⅝⅞]
      | \d+\.\d+ | \d+,(?:5|25|75)(?!\d|,\d) | (?<!\w)\.\d+ | \d+
      | \b(?!one\ \d)(?:{"|".join(_NUMBER_WORDS)})\b
      | \bhalf(?:\ an)?(?=[ -]inch)
    )
    (?:\ (?:and|&|n)\ (?P<part>{_PART}) | \ point\ (?P<tenths>five|\d\d?)(?={_END_OF_A_FIGURE}))?
    (?: (?P<unit>{_UNIT}) (?:\ and\ (?P<late_part>a\ half))? | (?=mm\b) | (?!\w|\.\d) )
    # Dice and ordinals stay whole, but “spd6” is a word and a number.
    | (?P<word> \bw/(?:o\b)? | \d(?:\w|\.\d)+ | d\d+\w* | \bb4\b | [^\W\d]\+[^\W\d](?![^\W\d])
      | [^\W\d]\d[^\W\d]+ | [^\W\d]+(?:['’][^\W\d]+)? )
    # A slash between spaces parts two things, unless it offers a second number: “6 / 7”.
    | (?P<pause>[,;.?!\n—|] | (?<=\ )/(?=\ )(?!\ [\d.]+\S?(?:$|,)) )
    | (?P<mark>[:=+/<>~%&@*×±≈≤≥] | [-–−](?=\ ?\d) | (?<=\d)['’′])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MIN_PLURAL_LENGTH = 4


@dataclass(frozen=True)
class Token:
    """A word, a mark or a number. Every pause has the `word` `PAUSE`.

    A number's `word` is as a widget's form would take it, such as "+1", "2 1/2" or "5 cm".
    """

    start: int
    end: int
    word: str
    is_number: bool = False
    has_unit: bool = False

    @property
    def key(self) -> str:
        """What phrases are matched by. Tenses stay apart, since they say different things."""
        if self.word in english.FILLERS or len(self.word) < _MIN_PLURAL_LENGTH:
            return self.word
        return self.word.removesuffix("s")

    @property
    def is_signed(self) -> bool:
        return self.is_number and self.word.startswith(("+", "-"))


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        if match["number"] and tokens and tokens[-1].word == "like":
            tokens[-1] = replace(tokens[-1], word="about")
        start, end = match.span()
        start += len(match[0]) - len(match[0].lstrip())
        if match["number"]:
            has_unit = bool(match["unit"])
            tokens.append(Token(start, end, _number(match), is_number=True, has_unit=has_unit))
        elif match["pause"]:
            tokens.append(Token(start, end, PAUSE))
        else:
            tokens.append(Token(start, end, _plain_word(match[0])))
    return tokens


def _number(match: re.Match[str]) -> str:
    sign = (match["sign"] or "").strip().lower()
    digits = match["number"].strip().lower()
    digits = "1/2" if digits.startswith("half") else _NUMBER_WORDS.get(digits, digits)
    if tenths := (match["tenths"] or "").lower():
        digits += f".{_NUMBER_WORDS.get(tenths, tenths)}"
    part = (match["part"] or match["late_part"] or "").lower()
    unit = " cm" if "cm" in (match["unit"] or "").lower() else ""
    size = f"{digits} {_PARTS.get(part, part)}".strip()
    return f"{_SIGNS.get(sign, sign)}{size}{unit}"


def _plain_word(text: str) -> str:
    if text.lower() in _SAME_MARKS:
        return _SAME_MARKS[text.lower()]
    word = fold(text).removesuffix("'s").replace("'", "")
    if word in english.NEGATIONS:
        return english.NOT
    return word.replace("+", "") or word  # “P+S” is also written “PS”.
