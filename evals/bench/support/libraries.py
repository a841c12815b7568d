"""Made-up libraries of any size, in English-like or Chinese-like text.

Words follow Zipf's law with no upper limit, so the vocabulary keeps growing as a real one does. Folders differ in size
and each has words and a tag of its own. Notes have stock phrases, lists, links to other notes and a few pictures.
"""

import random
from functools import cache
from itertools import accumulate
from math import isqrt
from pathlib import Path

LANGUAGES = ("english", "chinese")
_COMMONEST = "the to of and a in is that it for you with on this as can be or"
_SYLLABLES = [first + vowel + last for first in "bcdfghlmnprstvw" for vowel in "aeiou" for last in ("", "n", "r", "t")]
_CHARACTERS = [chr(0x4E00 + 3 * number) for number in range(5000)]
_CHARACTER_WEIGHTS = list(accumulate(1 / (rank + 10) for rank in range(len(_CHARACTERS))))
_MEDIAN_SENTENCES = 16


@cache
def _word(language: str, subject: int, rank: int) -> str:
    """Subject 0 is everyday language."""
    draw = random.Random(f"{subject} {rank}")
    if language == "chinese":
        length = 1 if rank < 30 and not subject else draw.choice((2, 2, 2, 3))
        return "".join(draw.choices(_CHARACTERS, cum_weights=_CHARACTER_WEIGHTS, k=length))
    if not subject and rank < len(commonest := _COMMONEST.split()):
        return commonest[rank]
    return "".join(draw.choices(_SYLLABLES, k=draw.choice((2, 2, 3))))


class Library:
    """A generator of made-up notes."""

    def __init__(self, language: str, size: int, seed: int = 0) -> None:
        self._language = language
        self._draw = random.Random(seed)
        self._gap, self._stop = (" ", ". ") if language == "english" else ("", "。")
        self.topics = [f"{_word(language, subject, 0)}{subject}" for subject in range(1, isqrt(size) + 1)]
        weights = [1 / (rank + 5) for rank in range(len(self.topics))]
        homes = self.topics + self._draw.choices(self.topics, weights, k=size - len(self.topics))
        self.names = [f"{topic}/{self._phrase(topic, 2, '-')}-{number}.md" for number, topic in enumerate(homes)]

    def write(self, folder: Path) -> None:
        for number, name in enumerate(self.names):
            path, text = folder / name, self.text(name.partition("/")[0])
            path.parent.mkdir(parents=True, exist_ok=True)
            if number % 20 == 0:
                path.with_suffix(".png").write_bytes(self._draw.randbytes(64))
                text += f"\n![]({path.stem}.png)\n"
            path.write_text(text, encoding="utf-8")

    def text(self, topic: str, tagged: bool = True) -> str:
        """A new note on one of `topics`."""
        draw = self._draw
        count = 2 + int(_MEDIAN_SENTENCES * draw.lognormvariate(0, 0.6))
        sentences = [self._phrase(topic, draw.randint(6, 18)).capitalize() + self._stop for _ in range(count)]
        blocks = ["".join(sentences[start : start + 4]).strip() for start in range(0, count, 4)]
        linked = draw.choices(self.names, k=draw.randint(0, 6))
        links = [f"- [[{Path(name).stem}]]" for name in linked[1:]] + [f"- [>](../{name})" for name in linked[:1]]
        tags = ", ".join([topic, *(_word(self._language, 0, 30 + self._rank(0.5)) for _ in range(draw.randint(0, 2)))])
        front = f"---\ntags: [{tags}]\n---\n" if tagged and draw.random() < 0.8 else ""
        return front + "\n\n".join([f"# {self._phrase(topic, 4)}", *blocks, "\n".join(links)]).strip() + "\n"

    def _phrase(self, topic: str, length: int, gap: str | None = None) -> str:
        draw, own = self._draw, self.topics.index(topic) + 1
        found: list[str] = []
        while len(found) < length:
            kind = draw.random()
            if kind < 0.05:
                stock = self._rank(0.4)
                found += (_word(self._language, 0, (stock * step) % 211) for step in (3, 5, 7, 11))
            else:
                subject = own if kind < 0.17 else draw.randint(1, len(self.topics)) if kind < 0.2 else 0
                found.append(_word(self._language, subject, self._rank(0.8 if subject else 0.45)))
        return (self._gap if gap is None else gap).join(found[:length])

    def _rank(self, steepness: float) -> int:
        return int(8 * (self._draw.paretovariate(steepness) - 1))
