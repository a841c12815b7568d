"""Tells from their arguments alone whether two calls of a tool may be about the same thing. Doubt means yes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from librarian.text.tokens import tokens
from state.actions import Arguments
from tools.policy.provenance import IDENTIFIER_NAME

Named = dict[str, set[str]]  # The values under each argument's name.


def _names(*words: str) -> re.Pattern[str]:
    """Each word alone, or as in `payee_name`, `accountId` or `订单号`."""
    endings = "s|id|no|number|name|address|email|account|method|号|编号|姓名"
    return re.compile(f"(?:{'|'.join(words)})(?:_?(?:{endings}))*", re.IGNORECASE)


_RECIPIENT = _names("to", "recipient", "payee", "收件人", "收款人")
_RECORD = _names("order", "invoice", "ticket", "issue", "name", "path", "file", "url", "订单", "发票", "工单", "文件")
# For whom, where or how something is done. Many different requests share these.
_SETTING = _names(
    *("customer", "user", "account", "e?mail", "phone", "channel", "project", "team", "workspace", "repo", "calendar"),
    *("from", "sender", "b?cc", "reply_?to", "assignee", "payment", "客户", "用户", "账户", "发件人", "抄送"),
)
_TITLE = _names("title", "subject", "summary", "标题", "主题")
_CODE = re.compile(r"#?[a-z][a-z_-]*\d[\w-]*|\d{6,}|\S+@\S+", re.ASCII)  # Such as a10002, or an e-mail address.
_FIGURE = re.compile(r"\W?[\d.,]+ ?\w{0,4}")  # Such as 300, ¥300 or 300 元.
_AMOUNT = re.compile("amount|total|price|sum$|金额", re.IGNORECASE)


class Target:
    """What a call's arguments name."""

    def __init__(self, args: Arguments) -> None:
        self._addresses: set[str] = set()
        self._things: Named = defaultdict(set)
        self._setting: Named = defaultdict(set)
        self._title: set[str] = set()
        self._has_figure = self._has_amount = False
        for name, text in _values_in(args):
            if _AMOUNT.search(name) and not IDENTIFIER_NAME.search(name):
                self._has_figure = self._has_amount = True
            elif _TITLE.fullmatch(name):
                self._title.update(tokens(text))
            elif _SETTING.fullmatch(name):
                self._setting[name].add(text)
            elif _is_for_a_thing(name):
                self._things[name].add(text)
                if _RECIPIENT.fullmatch(name) and "@" in text:
                    self._addresses.add(text)
            else:
                self._has_figure |= bool(_FIGURE.fullmatch(text))
                if _CODE.fullmatch(text):
                    self._things[name].add(text)

    def may_be(self, other: "Target", on_one_thread: bool) -> bool:
        may_pay = self._has_amount or other._has_amount  # Then only another record or payee tells them apart.
        if not may_pay and _are_apart(self._addresses, other._addresses):
            return False
        if (same := _compare(self._things, other._things)) is not None:
            return same
        if not may_pay and _are_apart(self._title, other._title):
            return False
        if (same := _compare(self._setting, other._setting)) is not None:
            return same
        return on_one_thread or self._has_figure or other._has_figure


def _are_apart(one: set[str], other: set[str]) -> bool:
    return bool(one and other) and one.isdisjoint(other)


def _compare(one: Named, other: Named) -> bool | None:
    """True if they share a value, False if they name different things, and None if that cannot be told."""
    names = one.keys() & other.keys()
    if any(one[name] & other[name] for name in names):
        return True
    # A long number under any other name may be an amount.
    distinctive = (_is_for_a_thing(name) or not any(map(str.isdigit, one[name] | other[name])) for name in names)
    return False if any(distinctive) else None


def _is_for_a_thing(name: str) -> bool:
    return bool(IDENTIFIER_NAME.search(name) or any(each.fullmatch(name) for each in (_RECIPIENT, _RECORD, _SETTING)))


def _values_in(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each argument's name and its value as comparable text, at any depth."""
    if isinstance(value, dict):
        yield from (found for key, each in value.items() for found in _values_in(each, key))
    elif isinstance(value, list):
        yield from (found for each in value for found in _values_in(each, name))
    elif value is not None and not isinstance(value, bool) and (text := str(value).strip().lstrip("#").casefold()):
        yield name, text.removesuffix(".0")
