"""The words that open a clause and show what it does, in English and Chinese."""

import re


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text.replace("'", "['’]"), re.IGNORECASE)


LEAD_IN = _pattern(
    r"(?:(?:(?:just )?so you know|for the record|hi|hello|hey|also|and|but|so|actually|oh|btw|by the way|fyi)\b"
    r"[,:!]?(?:\s+|$)"
    r"|(?:ok|okay|no|yes|well|thanks|sorry|update|correction|note)(?:[,:!]\s*|$)"
    r"|(?:please )?note that |(?:because|since|as|given that) (?=(?:i|my|we|our)\b)"
    r"|(?:你好|另外|其实|对了|还有(?![什哪没多])|顺便说一下|更正|所以|因为|由于|那么?(?=[我请你]))[,:，：]?\s*)*"
)
_THIS = r"(?:this|that|these|it|the following)(?: (?:about me|for me|for later|facts?|things?|too|please))*"
REMEMBER = _pattern(
    r"(?P<polite>(?:can|could|will|would) you (?=(?:please )?\w+ (?:that |this:))|你?(?:能不能|能|可以)(?=帮我))?"
    r"(?:(?:please,? )?(?:i(?: want| need| would like|'d like) you to )?(?:always |just )?"
    r"(?:(?:remember|(?:don't|do not|never) forget)\b(?! (?:when|what|how|who|where|why|me|about|to)\b)"
    r"(?!(?<=forget) (?:the|my|your) (?!following)\w+[.!]*$)"
    r"|remember to(?= (?:always|never|use|keep|avoid|answer|reply)\b)"
    r"|(?:note|save|store|keep|add) (?:this|that|it) (?:down|for later|(?:to|in) (?:your )?memory)(?=\s*(?:[:.!]|$))"
    r"|memori[sz]e\b"
    r"|(?:keep|bear) (?:this |that )?in mind\b|for future reference\b)"
    rf"(?: {_THIS}(?=\s*(?:[:,.!—–]|- |$))| that\b)?"
    r"|请?(?:帮我)?把(?:这件事|这个|这一?点|它)(?:[存记]下来?|记住)(?=[:：。！]|$)"
    r"|(?:请|麻烦)?你?(?:帮我|给我)?(?:要|一定要)?"
    r"(?:记住(?:了(?=[,:，：。！]|$)|(?!了))|记一下|记下来?|记着|牢记|(?:别忘[记了]|不要忘[记了]|记得)(?=[,:，：我])(?!我的\w\w\W*$|我说过的)"
    r")(?:一下)?"
    r"(?:(?:这个|这一?点|这件事|这条|这些|以下\w{0,2}|下面\w{0,3}|[哦啊吧])(?=[,:，：。！]|$))?)"
    r"[\s,:，：—–-]*"
)
ABOUT_SELF = _pattern(r"(?:im?|my|we|our)\b|我")
_AUXILIARY = r"(?:should|shall|can|could|would|will|may|is|are|was|were|am|do|does|did|have|has)(?:n't)?"
INVERTED = (
    rf"(?:what|which|how|where|when|why|who) (?:\w+ ){{0,2}}?{_AUXILIARY} (?:i|we|you)\b(?! (?:am|have|had|was)\b)"
)
REPORTS = _pattern(r"\b(?:says?|said|writes?|wrote|thinks?|claims?|asks?|asked|(?:told|tells) (?:me|us))$|[说问写]$")
# These ask even with no question mark. The others may open a relative clause, so they need one.
QUESTION = _pattern(
    rf"{INVERTED}|{_AUXILIARY} (?:i|we|you|it|there|my)\b|what(?:'?s| is| are| about)\b|how (?:about|many|much)\b"
    r"|.*(?:(?<!没)(?:什么|啥|咋|哪[个里儿些种]?|谁|怎么样?)(?!.{0,3}[都也])|多少|是不是|能不能|有没有|要不要|如何|[吗呢]\W*$)"
)
MAYBE_QUESTION = _pattern(rf"(?:what|which|how|where|when|why|who|any|got|maybe|ideas|{_AUXILIARY})\b")
FIRST_QUESTION = _pattern(r"(?:should|can|could|would|is|are|does|what|why|how)\b")
TAG_QUESTION = _pattern(
    rf"(?:or\b.*|right|correct|no|yes|remember|{_AUXILIARY} (?:i|we|it|s?he|they|that)(?: not| right| true)?"
    r"|还是.*|[对是][吗吧么]|对不对|是不是|不是吗|没错吧)\W*$"
)
_TASKS = """
    add book buy calculate cancel change check choose close compare create delete draft explain fetch file find fix get
    give help list look make merge move open order organise organize pick plan put read recommend refund remind remove
    rename rewrite say search send set show suggest summarise summarize tell tidy translate update write
"""
REQUEST = _pattern(
    rf"(?:please |now |then |just )*(?:{'|'.join(_TASKS.split())}|let's)\b(?! (?:is|are|was|has)\b)"
    r"|(?:i|we)(?: want| need| would like|'d like) (?!to (?:avoid|stay|keep)\b)"
    r"|请(?!叫我|用|不要|别)|麻烦|帮|给我|推荐|告诉|查|找|把|选|挑|整理|翻译|总结|写|我们?(?:想|要|需要)"
)
STANDING_ORDER = _pattern(
    r"(?:please )?(?:always|never(?! mind)|from now on|in (?:the )?future|whenever|when|every time|each time)\b"
    r"|请?(?:以后|今后|从现在|永远|始终|每次|每当)"
)
# An "if" that still lacks its main clause.
OPEN_CONDITION = _pattern(r"(?:(?:if|unless|in case)\b|如果|万一|若)(?!.*(?:, (?:then )?(?:i|my|we)\b|[,，].*就))")
QUALIFIER = _pattern(r"(?:but (?:only|not)|only (?:if|when|on|in|at)|unless|except)\b|(?:不过|但是?)只|只有|除非|除了")
SUPPOSITION = _pattern(
    r"(?:now |just |please |let's |let us )?(?:imagine|suppose|supposing|pretend|assume|assuming|hypothetically"
    r"|role-?play|act as|what if|say(?= (?:that )?(?:i|my)\b)|in (?:this|my|the) (?:story|game|novel))\b"
    r"|请?(?:假如|假设|假装|想象|要是|比如说|扮演)"
)
UNREAL = _pattern(
    r"\bi wish\b|\bif (?:i|we|s?he|my \w+) (?:were|was|had)\b"
    r"|\bif\b.*(?:\b(?:would|will|might)|'d|'ll)\b|(?:\b(?:would|might)|'d)\b.*\bif\b|但愿|就好了"
)
RETRACTION = _pattern(
    r"(?:(?:just |only |i'm |i was )*(?:kidding|joking)|jk|that(?:'s| is) not true|我?开玩笑的?|骗你的|才怪)"
    r"(?:\W*$|[,，])|not(?: really)?\W*$"
)
DECLINES = _pattern(
    r"(?:please )?(?:(?:don't|do not|no need to) (?:remember|save|store)|(?P<forget>forget))"
    r" (?:(?:any|all) of )?(?:this|that|it)\b"
    r"|请?(?:不要|不用|别)(?:记住|记下|保存)"
)
# What follows these is content to work on, or someone else's words.
OTHERS_WORDS = _pattern(
    r"\b(?:translate|rewrite|proofread|say|says|said|tell|told|write|writes|wrote|reply|draft|sentence|whether|if|that)\b"
    r"|翻译|改写|说|写|告诉|回复|是否"
)
_TEXT = r"(?:e-?mail|mail|message|letter|text|note|post|review|article|paragraph|passage|transcript|page)s?"
INTRODUCES_TEXT = _pattern(
    rf"\b(?:this|these|following|here(?:'s| is| are)(?: \w+){{1,2}}) {_TEXT}\b(?! address)|\b{_TEXT} (?:below|from)\b"
    r"|\b(?:wrote|writes|said|says|sent me this)\W*$|^(?:translate|proofread|summari[sz]e)(?: this)?"
    r"(?: (?:in)?to \w+)?\W*$|^(?:reply|respond) to this\W*$|^how (?:do|would) (?:i|you) say this\b"
    r"|^is this (?:sentence|(?:correct|good) english)\b|^翻译(?:一下|成\w{2,3})?\W*$|^这句话"
    r"|^(?:fix|correct|check) (?:the|my) (?:grammar|spelling)|^write (?:me )?an? (?:story|poem)"
    r"|(?:这[封段条篇]|下面|以下).{0,6}(?:邮件|信|消息|文字|话|文章|评论)|(?:写道|说)\W*$"
)
WORKS_ON_THE_LAST = _pattern(
    r"(?:please )?(?:translate|proofread) (?:that|the above)(?: (?:in)?to \w+)?\W*$"
    r"|how (?:do|would) (?:i|you) say that\b|请?把(?:这句话?|上面\w{0,3})翻译"
)
LETTER = _pattern(r"dear \w|(?:from|to|subject):|-{3,}|尊敬的|亲爱的|发件人")
