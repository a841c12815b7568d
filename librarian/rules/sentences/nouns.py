"""The words for kinds of note, in English and Chinese, and the conditions that they stand for."""

import re

from librarian.rules.file_kinds import as_kind
from librarian.rules.sentences.instruction import Conditions, UnclearError, pattern
from state.i18n import msg
from state.text.chinese import has_chinese

ANY_NOTE = (
    "notes?|files?|documents?|docs?|items?|entry|entries|things?|stuff|anything|everything|whatever|ones|something"
    "|笔记|筆記|文件|文档|檔案|内容|东西|资料"
)
_FILE_KINDS = {
    "mail": "e-?mails?|mails?|messages?|(?:电子)?邮件",
    "sheet": "spreadsheets?|excel|(?:电子)?表格",
    "slides": "slides|slide decks?|presentations?|powerpoints?|ppts?|幻灯片|演示文稿",
    "word": "word",
    "book": "e-?books?|电子书",
    "image": "images?|photos?|pictures?|图片|照片",
    "audio": "audio|(?:audio |voice )?recordings?|voice memos?|录音|音频",
    "video": "videos?|视频",
    "clipping": "(?:web )?(?:clippings?|clips)|web ?pages?|saved pages?|(?:网页)?剪藏|网页",
}
# A rule that is said in one language holds for notes in the other.
_SAME_THING = (
    ("invoice", "发票"),
    ("receipt", "收据", "小票"),
    ("bill", "账单"),
    ("contract", "合同"),
    ("recipe", "菜谱", "食谱"),
    ("meeting", "会议"),
    ("journal", "diary", "日记"),
    ("daily", "每日"),
    ("draft", "草稿"),
    ("paper", "论文"),
    ("payslip", "工资单"),
    ("statement", "对账单"),
    ("report", "报告"),
    ("ticket", "车票", "机票"),
    ("article", "文章"),
    ("screenshot", "screen shot", "截图", "截屏"),
    ("scan", "扫描件"),
    ("todo", "待办"),
)
_GENERIC = pattern(
    rf"(?:^| |(?<=[^\x00-\x7f])|(?=[^\x00-\x7f]))(?:{ANY_NOTE})$|(?<=meeting) minutes$|(?<=会议)(?:记录|纪要)$"
)
_KINDS = {kind: pattern(rf"(?:{words})(?: |$|(?=[^\x00-\x7f]))") for kind, words in _FILE_KINDS.items()}
# Words that a description of notes by their subject would not have.
_NO_SUBJECT = pattern(
    r"\b(?:that|which|who|when|if|than|over|under|above|below|before|after|since|until|not|no|non|without|other|else"
    r"|rest|old|older|large|big|small|long|short|recent|important|unpaid|unfinished|finished|done|empty|i|you|is|are"
    r"|for|with|by|in|at|to|from|last|next|only|says?|said|told|thinks?|she|he|we|they|do|does|did|why|how|what"
    r"|where|maybe|perhaps|some|most|it|this|my|our|your|should|shall|could|would|sometimes|usually|often|mostly"
    r"|probably|nothing|but|paid|completed?|outdated|obsolete|expired|overdue|unread|unused|untagged|unsorted"
    r"|duplicated?)\b|[:：的没我你]|不(?!动产)|(?<![小学传演解])说(?!明)|超过|大于|小于|以上|以下|[之以]前|之后|其他|其它|其余"
    r"|去年|今年|重要|可能|也许|有时|过期|重复|^(?:旧|已|完成|未(?![来命])|非(?![洲遗]))"
)
_NOUNS = "|".join([ANY_NOTE, "pdfs?", *_FILE_KINDS.values(), *(f"{word}s?" for same in _SAME_THING for word in same)])
NAMES_NOTES = pattern(rf"(?<![a-z])(?:{_NOUNS})(?![a-z])|#\w")


def conditions_for(noun: str) -> Conditions:
    """For "invoices", "PDF invoices", "#tax notes" or "会议记录". Empty for "notes"."""
    rest, conditions = _GENERIC.sub("", noun.strip()).strip(), {}
    if re.fullmatch(r"#[\w/-]+", rest):
        return {"tag": [rest[1:]]}
    first = re.match(r"\*?\.?[a-zA-Z\d]*", rest)
    for kind, words in _KINDS.items():
        # "Video games" are no videos.
        if (found := words.match(rest)) and (found.end() == len(rest) or NAMES_NOTES.fullmatch(rest[found.end() :])):
            conditions, rest = {"kind": [kind]}, rest[found.end() :]
            break
    else:
        if first and first[0].lower() != "book" and (suffix := _suffix(first[0], rest)):
            conditions, rest = {"kind": [suffix]}, rest[first.end() :].strip()
    if "*" in rest:
        return conditions | {"name": [rest]}
    return conditions | ({"about": subject_words(rest)} if rest else {})


def subject_words(subject: str) -> list[str]:
    """Raises UnclearError for words that ask for a judgement, such as "old" or "unpaid"."""
    if _NO_SUBJECT.search(subject) or len(subject.split()) > 4 or (has_chinese(subject) and len(subject) > 12):
        raise UnclearError(msg("a rule cannot tell which notes are “{subject}”", subject=subject))
    own = subject.lower()
    same = next((same for same in _SAME_THING if own in same or own.removesuffix("s") in same), None)
    return list(same) if same else [subject]


def _suffix(word: str, rest: str) -> str | None:
    kind = as_kind(word) or as_kind(word.removesuffix("s"))
    is_extension = kind is not None and (kind == "pdf" or kind.startswith(".")) and kind != ".text"
    return kind if is_extension and (word == rest or NAMES_NOTES.fullmatch(rest[len(word) :].strip())) else None
