"""The words that tell what a note is about, and those that could name its topic."""

import re
import unicodedata
from collections.abc import Sequence

from state.text.chinese import has_chinese
from state.text.stemmer import is_same_word
from state.text.tokenizer import STOP_WORDS, split_words, terms

# Words that turn up in writing on any subject, and so name none.
_ENGLISH_VAGUE_WORDS = """
    above add again another aren back because below best better between cannot change check com create day didn
    different doesn don down during each either else even ever every example few find first get give go good however
    http https instead isn itself keep know last latest let like list look make many may might minutes more most much
    must need new next no nor not note now off often ok once one only onto org other out over own per put rather read
    really run same say see set shall show since something start still such take thing things think though through time
    try two under until untitled up upon use used uses using via want way week well whether within without won www yet
"""
_VAGUE_WORDS = STOP_WORDS.union(_ENGLISH_VAGUE_WORDS.split())
_CHINESE_VAGUE_WORDS = re.compile(
    "可以|需要|使用|进行|如果|因为|所以|然后|最后|已经|非常|注意|即可|如何|什么|怎么|时候|问题|笔记|今天|分钟|小时|第."
    "|[的了是在和与或也就都而及着把被这那我你他她它们个吗呢吧啊很之其一不有]"
)


def fold(text: str) -> str:
    """Without differences of case or character width."""
    return unicodedata.normalize("NFKC", text).casefold()


def words(text: str) -> list[str]:
    """The terms without the numbers, which name no subject."""
    return [term for term in terms(text) if not term[0].isdigit()]


def phrases(text: str) -> list[str]:
    """What could serve as a name: words as they are spelled, and runs of two to four Chinese characters."""
    parts = split_words(_CHINESE_VAGUE_WORDS.sub(" ", fold(text)))
    found = [word for _, word in parts if len(word) > 1 and not word[0].isdigit() and word not in _VAGUE_WORDS]
    for run in (run for run, _ in parts if run):
        found += (run[start : start + size] for size in (2, 3, 4) for start in range(len(run) - size + 1))
    return found


def is_mostly_chinese(text: str) -> bool:
    parts = split_words(text)
    return sum(len(run) for run, _ in parts if has_chinese(run)) > sum(word[:1].isalpha() for _, word in parts)


def is_same_name(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether two names, each as its lower-case words, differ only by inflection or by where the gaps are."""
    is_word_for_word = len(ours) == len(theirs) and all(map(is_same_word, ours, theirs))
    return is_word_for_word or is_same_word("".join(ours), "".join(theirs))
