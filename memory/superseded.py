"""Cuts replaced values out of the episodes that told them, so that they drive no answer."""

import re

from memory.fact_patterns import statement_in, statements
from memory.store import MemoryStore
from state.memories import Memory

REPLACED = "[since replaced]"


class SupersededValues:
    """The old values of a user's replaced facts."""

    def __init__(self, store: MemoryStore) -> None:
        replaced = store.where(kind="fact", status="superseded")
        quotes = sorted((re.escape(fact.text.rstrip(".!。！")) for fact in replaced), key=len, reverse=True)
        self._quotes = re.compile(rf"(?:{'|'.join(quotes)})(?![A-Za-z0-9])", re.IGNORECASE) if quotes else None
        self._values = _values(replaced) - _values(store.where(kind="fact", status="active")) if replaced else set()

    def __bool__(self) -> bool:
        return self._quotes is not None

    def cut_from(self, memory: Memory) -> str:
        if self._quotes is None or memory.kind == "fact":
            return memory.text
        text = memory.text
        for told in statements(text):  # The same value may have been told in other words.
            if (told.attribute, told.value) in self._values:
                text = text.replace(told.quote, REPLACED)
        return self._quotes.sub(REPLACED, text)


def _values(facts: list[Memory]) -> set[tuple[str | None, str]]:
    return {(told.attribute, told.value) for fact in facts if (told := statement_in(fact.text)) and told.attribute}
