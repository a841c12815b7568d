"""Tells what will still be true in a later conversation: a taste, a diet, a condition, a household, a standing order.

The patterns read plain lower case. What they miss, the model may propose.
"""

import re

_KIN = (
    "(?:daughter|son|kid|child|children|baby|wife|husband|partner|girlfriend|boyfriend|mother|mum|mom|father|dad|parent"
    "|sister|brother|grand[a-z]+|aunt|uncle|niece|nephew|family|[a-z]+-in-law|roommate|flatmate|friend|boss|dog|cat)s?"
)
_WHO = rf"(?:i|we|(?:my|our) (?:[\w-]+ )?{_KIN}(?:,? (?!(?:said|says|thinks|would)\b)\w+,?)??)"
_HOW = r"(?: (?:not|no longer|now|also|still|very|much|all|both|\w+ly))*"
_IS = (
    r"allergic|vegans?|vegetarians?|pescatarians?|diabetic|co?eliac|asthmatic|(?:\w+[ -])?intolerant|\w+-free|teetotal"
    r"|(?:left|right)-handed|colou?r[ -]?blind|deaf|blind|dyslexic|pregnant|retired|married|divorced|afraid of"
    r"|scared of|called|named|\d+(?: years old|(?=[.,]|$))|on an? [\w-]+ diet"
)
_DOES = (
    r"(?:prefer|like|love|hate|dislike|enjoy|speak|eat|drink|avoid|own|smoke)s?|can(?:'t|not) (?:stand|tolerate|digest)"
    r"|lives? (?:in|with|alone)|works? (?:as|at|for|from|nights|remotely)|plays? the|drives? an?|(?:was|were) born"
)
_IN_VIEW = (
    r"(?! (?:it|this|that|these|those|you|your|now|another|option"
    r"|the (?:answer|reply|idea|first|second|\w+ (?:you|one)))\b)"
)
_PAST = r"(?:\w+[^e]ed|agreed|got|get|gave|said|saw|made|meant|paid|sent|had|heard|told|took|knew|bought|thought|did)\b"
_HAS = (
    rf"allerg(?:y|ies)|intolerance|diabetes|asthma|epilepsy|disease|blood pressure|{_KIN}(?=[.,]|$| and| called| named)"
)
_ENGLISH = (
    rf"{_WHO}(?:'?m|'re|'s| am| is| are| isn'?t| aren'?t){_HOW} (?:an? )?(?:{_IS})\b",
    rf"{_WHO}{_HOW}(?: (?:do|does|must|can)(?:n'?t|'?t|not)?| never| always)?{_HOW} (?:{_DOES})\b{_IN_VIEW}",
    rf"{_WHO}{_HOW}(?: (?:do|does)(?:n't| not))?(?: have| has|'ve got) (?:[\w-]+ ){{0,3}}(?:{_HAS})\b",
    rf"{_WHO} (?:always|never|usually) (?!{_PAST})\w+{_IN_VIEW}",
    rf"i(?:'m| am){_HOW} an? (?!bit|little|idiot|fool|mess)",
    rf"(?:please )?(?:always|never) (?!{_PAST}|(?:mind|the|an?|so|been|seen)\b|again\W*$)|from now on",
)
_CHINESE_KIN = (
    "女儿|儿子|孩子|小孩|宝宝|妻子|老婆|太太|丈夫|老公|先生|爱人|[男女]?朋友|妈妈?|爸爸?|母亲|父亲|父母|爸妈|姐姐?|妹妹?|哥哥?|弟弟?"
    "|爷爷|奶奶|外婆|外公|婆婆|公公|家人|全家|室友|老板|狗|猫"
)
_CHINESE_WHO = f"我们?(?:家?的?[大小]?(?:{_CHINESE_KIN})|家)?"
_CHINESE_HOW = "(?:也|都|很|更|最|比较|特别|非常|一直|现在|已经|平时|从来|并|不再|不太|不|没)*"
_CHINESE = (
    rf"{_CHINESE_WHO}{_CHINESE_HOW}(?:(?:喜欢|讨厌|偏好|习惯)(?![这那你它的第])|爱[吃喝]|吃素|是素食"
    r"|(?:对[^,]{1,12}|[^,说找查要想疑]{0,4})(?:过敏|不耐)"
    r"|(?:不|不再|不?能|不?可以|只)[吃喝](?!了(?:[,。!]|$))|[吃喝]不了|患?有.{0,3}(?:糖尿病|哮喘|高血压)|是左撇子|怀孕|退休|住在"
    rf"(?![^,]*的(?:{_CHINESE_KIN}))"
    rf"|(?:今年)?[\d一二两三四五六七八九十]+岁|[有养]了?[一两二三四][个只条](?:{_CHINESE_KIN})|总是|从不|通常)",
    r"我是一?[名位个]|请?(?:以后(?!再[说聊看])|今后|从现在|永远|始终)",
)
_LASTING = re.compile("|".join((*_ENGLISH, *_CHINESE)))
_FOR_NOW = re.compile(r"\b(?:today|tonight|tomorrow|right now|this (?:time|morning|evening|week))\b|[今明][天晚]|这次")
FOR_THIS_TASK = re.compile(r"\bfor this \w|\bin this (?:thread|chat|conversation)\b")


def is_lasting(text: str) -> bool:
    clause = text.partition(",")[0]
    return bool(_LASTING.match(text)) and not _FOR_NOW.search(clause) and not FOR_THIS_TASK.search(clause)
