"""The kinds of action that an answer can claim, and the words for each in English and Chinese."""

import re
from functools import lru_cache
from typing import NamedTuple

from state.text.stemmer import is_same_word


class ClaimKind(NamedTuple):
    """The words for one kind of action."""

    verbs: str  # Past participles.
    names: str  # Other words for it, as in a tool's name or in "the refund was processed".
    chinese: str
    also_by: str = ""  # Other kinds of tool that do this too.


ANY = "any"
KINDS = {
    "cancel": ClaimKind(
        "cancelled canceled voided revoked unsubscribed withdrawn", "cancellation withdraw", "取消 撤销 撤回 作废 退订"
    ),
    "delete": ClaimKind(
        "deleted erased wiped purged destroyed forgotten", "deletion forget drop", "删除 删掉 删 清空 清除", "remove"
    ),
    "remove": ClaimKind("removed cleared discarded", "removal", "移除 去掉 清理", "delete update cancel merge move"),
    "update": ClaimKind(
        "updated changed modified edited upgraded downgraded switched adjusted corrected renamed rescheduled reset"
        " enabled disabled tagged marked assigned",
        "modification set patch put write",
        "更新 修改 更改 变更 调整 改 升级 降级 设置 重置 重命名 标记 启用 停用 禁用 分配",
        "exchange",
    ),
    "add": ClaimKind("added attached appended", "addition", "添加 增加 加入 追加", "create update save"),
    "create": ClaimKind("created", "creation new open insert make", "创建 新建 建立", "add book save"),
    "save": ClaimKind(
        "saved stored logged recorded", "write remember", "保存 写入 存入 记录 记住", "create add update move"
    ),
    "book": ClaimKind(
        "booked rebooked reserved scheduled ordered purchased", "buy", "预订 预约 下单 订购 订", "create add"
    ),
    "send": ClaimKind(
        "sent emailed mailed forwarded notified messaged posted published replied invited shared uploaded",
        "send tell",
        "发送 发出 发给 发 转发 通知 发布 回复 寄出 上传",
    ),
    "refund": ClaimKind("refunded reimbursed credited", "reimbursement", "退款 退还 退费", "return"),
    "pay": ClaimKind("charged paid billed", "pay payment", "支付 付款 扣款 扣费 转账", "book"),
    "exchange": ClaimKind("exchanged swapped replaced", "replacement", "换货 更换 替换", "update"),
    "return": ClaimKind("returned", "", "退货 退回", "refund"),
    "merge": ClaimKind("merged combined consolidated", "", "合并"),
    "move": ClaimKind("moved filed archived organised organized tidied", "", "移动 移到 移至 移入 归档 归类 整理"),
    "transfer": ClaimKind("transferred escalated", "handover handoff", "转接 转交 移交"),
    "approve": ClaimKind("approved granted", "", "批准"),
    "close": ClaimKind("closed resolved", "", "关闭", "update"),
    "deploy": ClaimKind("deployed restarted rebooted installed", "deployment", "部署 重启 安装"),
    "restore": ClaimKind("restored reverted undone", "undo rollback", "恢复 还原 回滚"),
    ANY: ClaimKind(
        "processed submitted completed initiated issued applied placed executed started requested",
        "",
        "提交 处理 办理 发起 执行",
    ),
}

VERBS = {verb: name for name, kind in KINDS.items() for verb in kind.verbs.split()}
CHINESE = {word: name for name, kind in KINDS.items() for word in kind.chinese.split()}
# One character is a verb only before a complement: 发了 is "sent", but 发现 is "found".
CHINESE_VERB = re.compile(
    "|".join(word if word[1:] else f"{word}(?=[了好成为到])" for word in sorted(CHINESE, key=len, reverse=True))
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ENGLISH = {word: name for name, kind in KINDS.items() for word in f"{kind.verbs} {kind.names}".split()}


@lru_cache(maxsize=4096)
def _kind_of(word: str) -> str | None:
    if word.endswith("ings"):  # Settings and savings are things, not acts.
        return None
    return next((name for listed, name in reversed(_ENGLISH.items()) if is_same_word(word, listed)), None)


def words_in(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def kinds_in(text: str) -> list[str]:
    """The particular kinds that a text names, in any form of the word and in order."""
    english = map(_kind_of, words_in(text))
    return [kind for kind in [*english, *map(CHINESE.get, CHINESE_VERB.findall(text))] if kind and kind != ANY]
