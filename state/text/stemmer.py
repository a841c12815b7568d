"""English stems, by the Snowball stemmer."""

import re
from functools import lru_cache
from os.path import commonprefix

import Stemmer

_INFLECTION = re.compile(r".?(?:ed|ings?)|y|i?e?[sd]?")


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """One form for a lower-case word and those derived from it."""
    return str(Stemmer.Stemmer("english", 0).stemWord(word))  # A stemmer cannot be shared between threads.


def is_same_word(one: str, other: str) -> bool:
    """Whether two differ at most by inflection. A shared stem is not enough: animal and animation have one."""
    if stem(one) != stem(other):
        return False
    shared = len(commonprefix([one, other]))  # noqa: RUF071
    return all(_INFLECTION.fullmatch(word, shared) for word in (one, other))
