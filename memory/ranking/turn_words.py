"""Word search for the turns of a conversation, where "did she buy" is answered by "I bought"."""

from memory.search.bm25 import Bm25Index
from state.text.stemmer import stem
from state.text.tokenizer import terms

# The stemmer cannot join these.
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
    fall fell fallen, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten, get got gotten,
    give gave given, go goes went gone, grow grew grown, hear heard, hold held, keep kept, know knew known, lead led,
    leave left, lend lent, lose lost, make made, mean meant, meet met, pay paid, ride rode ridden, run ran, say said,
    see saw seen, sell sold, send sent, shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken,
    spend spent, steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought,
    throw threw thrown, wake woke woken, wear wore worn, win won, write wrote written,
    child children, foot feet, man men, person people, tooth teeth, woman women
"""
_GROUPS = [tuple(dict.fromkeys(map(stem, group.split()))) for group in _IRREGULAR.split(",")]
_FORMS = {form: group for group in _GROUPS for form in group}
# They shape a question, as in "what kind of", and its answer seldom has them.
_OF_QUESTIONS = "kind type sort mention say tell talk describe likely many much often long ago thing according"
_FRAMING = frozenset(map(stem, _OF_QUESTIONS.split()))


class TurnWords(Bm25Index):
    """BM25 for short turns, in which a longer one is seldom a vaguer one."""

    length_weight = 0.4

    def wanted(self, query: str) -> list[tuple[str, ...]]:
        every = terms(query)
        telling = [term for term in every if term not in _FRAMING] or every
        return list(dict.fromkeys(_FORMS.get(term, (term,)) for term in telling))
