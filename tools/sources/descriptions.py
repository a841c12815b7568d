"""Finds tool descriptions that give a model too little to choose by."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations

from state.i18n import msg
from state.text.chinese import WORD_OR_CHARACTER, has_chinese

FEWEST_WORDS = 4
MOST_SHARED = 0.8


def weak_descriptions(descriptions: Mapping[str, str]) -> Iterator[str]:
    words = {name: set(re.findall(WORD_OR_CHARACTER, text.lower())) for name, text in descriptions.items()}
    thin = [name for name in words if _count(words[name]) < FEWEST_WORDS]
    for name in thin:
        yield msg("{name} has a thin description. Say what it does, when to use it and what it returns.", name=name)
    for one, other in combinations([name for name in words if name not in thin], 2):
        if len(words[one] & words[other]) >= MOST_SHARED * len(words[one] | words[other]):
            yield msg("{one} and {other} have look-alike descriptions. Say when to use which.", one=one, other=other)


def _count(words: set[str]) -> float:
    """Two Chinese characters make about one word."""
    return sum(0.5 if has_chinese(word) else 1 for word in words)
