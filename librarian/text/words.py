"""The words of a text, in languages written with spaces and without."""

import re
import unicodedata
from functools import lru_cache

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Chinese characters and Japanese kana, as the inside of a regular expression's character class."""

_SPACED_WORD = re.compile(rf"[^\W\d_{UNSPACED}][^\W_{UNSPACED}]*")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")

_ENGLISH_FUNCTION_WORDS = """
    a about above after again all also am an and another any are aren as at be because been before being below between
    both but by can cannot could d did didn do does doesn doing don down during each either else even ever every few
    for from had has have having he her here him his how however i if in instead into is isn it its itself just let ll
    m many may me might more most much must my no nor not now of off often on once one only onto or other our out over
    own per rather re really s same shall she should since so some something still such t than that the their them
    then there these they thing things this those though through to too two under until up upon us ve very via was we
    well were what when where whether which while who whose why will with within without won would yet you your
"""
_FUNCTION_WORDS = frozenset(_ENGLISH_FUNCTION_WORDS.split())
# Words that turn up in writing on any subject, and so name none.
_ENGLISH_VAGUE_WORDS = """
    add back best better change check com create day different example find first get give go good http https keep know
    last latest like list look make minutes need new next note ok org put read run say see set show start take
    think time try untitled use used uses using want way week www
"""
_VAGUE_WORDS = frozenset(_ENGLISH_VAGUE_WORDS.split())
_CHINESE_VAGUE_WORDS = re.compile(
    "可以|需要|使用|进行|如果|因为|所以|然后|最后|已经|非常|注意|即可|如何|什么|怎么|时候|问题|笔记|今天|分钟|小时|第."
    "|[的了是在和与或也就都而及着把被这那我你他她它们个吗呢吧啊很之其一不有]"
)


def fold(text: str) -> str:
    """Without differences of case or character width."""
    return unicodedata.normalize("NFKC", text).casefold()


def words(text: str) -> list[str]:
    """The words that carry meaning, as stems. Chinese has no spaces, so each character and each pair counts as one."""
    text = fold(text)
    found = list(filter(None, map(stem, _SPACED_WORD.findall(text))))
    for run in _unspaced_runs(text):
        found += run
        found += map(str.__add__, run, run[1:])
    return found


def phrases(text: str) -> list[str]:
    """What could serve as a name: words as they are spelled, and runs of two to four Chinese characters."""
    text = fold(text)
    found = [word for word in _SPACED_WORD.findall(text) if len(word) > 1 and stem(word) and word not in _VAGUE_WORDS]
    for run in _unspaced_runs(_CHINESE_VAGUE_WORDS.sub(" ", text)):
        found += (run[start : start + size] for size in (2, 3, 4) for start in range(len(run) - size + 1))
    return found


def is_mostly_chinese(text: str) -> bool:
    return sum(map(len, _UNSPACED_RUN.findall(text))) > len(_SPACED_WORD.findall(text))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """One form for a lower-case English word and its inflections; empty for a function word."""
    if word in _FUNCTION_WORDS:
        return ""
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    for ending in ("ing", "ed", "e"):
        if word.endswith(ending) and len(word) - len(ending) > 3:
            return word.removesuffix(ending)
    return word


def _unspaced_runs(text: str) -> list[str]:
    return [] if text.isascii() else _UNSPACED_RUN.findall(text)
