"""Chooses the question that a typed situation asks."""

from resolver.rulebook import Question, Rulebook
from resolver.situations.url import encode
from wiki.asking import english
from wiki.asking.vocabulary import keys_of

# The share of the telling words in a question's title that makes it the topic.
_TOPIC_SHARE = 0.5
_YES = "yes"


def title_words(question: Question) -> set[str]:
    return set(keys_of(question.title))


def choose_question(rulebook: Rulebook, stated: dict[str, str], other_words: set[str]) -> Question:
    """The question that uses most of the `stated` facts.

    Among several, it is the one that the other words name. Failing that it is the game's first,
    unless that shows none of the facts and another does.
    """
    questions = list(rulebook.questions.values())
    general_words = english.CHATTER | title_words(questions[0])

    def topic_share(question: Question) -> float:
        telling = title_words(question) - general_words
        share = len(telling & other_words) / max(len(telling), 1)
        return share if share >= _TOPIC_SHARE else 0

    def fit(question: Question) -> tuple[bool, int, float, bool]:
        # Unless it was stated, a premise would add a fact that nobody gave.
        premise = dict(encode(question.premise))
        may_be_asked = premise.items() <= stated.items()
        used = len(stated.keys() & question.rests_on)
        is_named = 1 if _YES in premise.values() else topic_share(question)
        shown = stated.keys() & {*question.facts, *premise}
        shows_one = any(not rulebook.facts[name].abilities_of for name in shown)
        return may_be_asked, used, is_named, shows_one

    return max(questions, key=fit)
