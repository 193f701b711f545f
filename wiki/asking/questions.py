"""Chooses the question that a typed situation asks."""

from resolver.rulebook import Question, Rulebook
from wiki.asking import english
from wiki.asking.vocabulary import keys_of

# The share of the telling words in a question's title that makes it the topic.
_TOPIC_SHARE = 0.5


def title_words(question: Question) -> set[str]:
    return set(keys_of(question.title))


def choose_question(rulebook: Rulebook, stated: set[str], other_words: set[str]) -> Question:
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
        # Otherwise its premise would be a fact that nobody stated.
        may_be_asked = question.premise.keys() <= stated
        used = len(stated & question.rests_on)
        shown = stated & {*question.facts, *question.premise}
        is_named = topic_share(question) or (1 if question.premise else 0)
        shows_one = any(not rulebook.facts[name].abilities_of for name in shown)
        return may_be_asked, used, is_named, shows_one

    return max(questions, key=fit)
