"""Turns words into terms, so that an answer's words can be compared with a tool's.

No list here decides what a claim is: grammar does, for any verb. The lists spare the model a question.
"""

import re

from state.text.chinese import CHINESE
from state.text.stemmer import stem

_IRREGULAR = (
    "begin:began:begun bind:bound break:broke:broken bring:brought build:built buy:bought catch:caught "
    "choose:chose:chosen cut:cut do:did:done draw:drew:drawn feed:fed find:found forget:forgot:forgotten "
    "freeze:froze:frozen get:got:gotten give:gave:given go:went:gone hear:heard hide:hid:hidden hold:held keep:kept "
    "know:knew:known leave:left lend:lent lose:lost make:made mean:meant pay:paid put:put read:read ring:rang:rung "
    "ride:rode:ridden run:ran:run say:said see:saw:seen sell:sold send:sent set:set show:shown shut:shut "
    "speak:spoke:spoken spend:spent spin:spun split:split stand:stood take:took:taken tear:tore:torn "
    "tell:told think:thought throw:threw:thrown wake:woke:woken write:wrote:written"
)
_BASE_OF = {form: base for base, *forms in (verb.split(":") for verb in _IRREGULAR.split()) for form in forms}
_PREFIX = "(?:re|un|over|under|with|mis)?"
_IRREGULAR_FORM = re.compile(f"({_PREFIX})({'|'.join(_BASE_OF)})")
PAST_FORM = rf"(?:(?:[a-z]+-)?(?:[a-z]{{2,}}(?<!e)ed|freed|cc'e?d)|{_PREFIX}(?:{'|'.join(_BASE_OF)}))\b"

CREATE, SEND, UPDATE = "create", "send", "update"
LOOK = "look"
DO = "do"  # Verbs that leave the action to their noun, as in "the refund was processed".
_SYNONYMS = {
    LOOK: "查 找 搜 看 读 了解 理解 明白 知道 收到 核实 核对 确认 验证 发现 注意 列 比较 对比 计算 算 统计 分析 "
    "尝试 试 获取 检索 浏览 遇到 提到 说 等 保留 跳过 参考 忽略 总结 汇总 筛选",
    DO: "process complete submit initiate issue apply place execute perform make finish handle request proceed "
    "处理 办理 办 完成 提交 发起 执行 搞定 弄 做",
    CREATE: "add post open insert 创建 新建 建 添加 新增 加",
    UPDATE: "change modify modification edit set adjust 更新 修改 更改 变更 调整 设置 设 改",
    SEND: "mail email tell notify 通知 发送 发 寄",
    "delete": "deletion remove removal erase wipe 删除 删 移除 清除 清空",
    "cancel": "withdraw 取消 撤销 撤回",
    "save": "store remember 保存 记住 记下 记录",
    "move": "archive organise organize 移动 移 归档 归类 整理",
    "book": "reserve schedule 预订 预约 安排",
    "reply": "comment 回复 评论 留言",
    "merge": "combine 合并",
    "close": "关闭",
    "refund": "退款",
    "return": "退货",
    "exchange": "swap replace 换货 更换",
    "transfer": "escalate 转接 转交",
}
_TERM_OF = {stem(word): term for term, words in _SYNONYMS.items() for word in (term, *words.split())}
COMMON_ACTIONS = _SYNONYMS.keys() - {LOOK, DO}
# Reading, thinking and speaking, which change nothing.
READING = frozenset(
    map(
        stem,
        re.findall(
            r"\w+",
            "look find search check read review see notice verify confirm locate identify retrieve pull fetch examine "
            "inspect scan compare calculate count analyse analyze analysis lookup query try attempt fail encounter "
            "receive get hear understand misunderstand think assume mean know want need hope say mention ask explain "
            "describe list show use base choose keep leave skip miss note wait poll reach determine consider "
            "authenticate go apologize appreciate include exclude ignore omit filter sum round estimate guess decide "
            "pick select suggest recommend cite quote summarise summarize follow focus treat spot observe discover "
            "learn realise realize",
        ),
    )
)
# Each of these starts with a listed character, and means something else.
_COMPOUNDS = "发货 发布 发生 发票 发展 发明 建议 加密 加班 加载 办公 设计 设备 改善 改进 列车 等级 说明"
_CHINESE_WORDS = sorted((word for word in (*_TERM_OF, *_COMPOUNDS.split()) if not word.isascii()), key=len)
CHINESE_WORD = re.compile("|".join(reversed(_CHINESE_WORDS)))
_WORD = re.compile(rf"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|{CHINESE_WORD.pattern}|[{CHINESE}](?=([{CHINESE}]))")
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an the this that these those i we you your my our it its them their all both each one some any is are was "
        "were be been being has have had ve s to of for from in on at by with as into and or now just also already "
        "successfully e",
    )
)


def term(word: str) -> str:
    word = word.lower().replace("e-mail", "email")
    if irregular := _IRREGULAR_FORM.fullmatch(word):
        word = irregular[1] + _BASE_OF[irregular[2]]
    root = stem(word)
    again = root.removeprefix("re")  # To rebook is to book, but to restore is not to store.
    if root not in _TERM_OF and again not in ("stor", "store", "open") and (again in _TERM_OF or again in READING):
        root = again
    return _TERM_OF.get(root, root)


def words_in(text: str) -> list[str]:
    """The words of prose or of a name such as sendMail. Unlisted Chinese comes as pairs of characters."""
    words = (found[0].lower() + (found[1] or "") for found in _WORD.finditer(text))
    return [word for word in words if word not in _FUNCTION_WORDS]


def terms_in(text: str) -> list[str]:
    return [term(word) for word in words_in(text)]
