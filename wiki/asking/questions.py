"""Chooses the question that a typed situation asks."""

from resolver.rulebook import Question, Rulebook
from resolver.situations.facts import NUMERIC_TYPES
from resolver.situations.url import encode
from wiki.asking import english
from wiki.asking.vocabulary import keys_of

# The share of the telling words in a question's title that makes it the topic.
_TOPIC_SHARE = 0.5
_YES = "yes"


def title_words(question: Question) -> set[str]:
    return set(keys_of(question.title))


def choose_question(rulebook: Rulebook, stated: dict[str, str], other_words: set[str]) -> Question:
    """The question that the other words name, if they name one.

    Otherwise it is the game's first, if that uses a number and half of the `stated` facts. Failing
    that, it is the one that uses most of them.
    """
    questions = list(rulebook.questions.values())
    general_words = english.CHATTER | title_words(questions[0])

    def topic_share(question: Question) -> float:
        telling = title_words(question) - general_words
        share = len(telling & other_words) / max(len(telling), 1)
        return share if share >= _TOPIC_SHARE else 0

    def fit(question: Question) -> tuple[bool, float, bool, int, bool]:
        # Unless it was stated, a premise would add a fact that nobody gave.
        premise = dict(encode(question.premise))
        may_be_asked = premise.items() <= stated.items()
        used = stated.keys() & question.rests_on
        uses_a_number = any(rulebook.facts[name].type in NUMERIC_TYPES for name in used)
        is_usual = question is questions[0] and uses_a_number and 2 * len(used) >= len(stated)
        named_share = 1 if _YES in premise.values() else topic_share(question)
        shown = stated.keys() & {*question.facts, *premise}
        shows_one = any(not rulebook.facts[name].abilities_of for name in shown)
        return may_be_asked, named_share, is_usual, len(used), shows_one

    return max(questions, key=fit)
