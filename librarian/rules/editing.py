"""Adds a rule to library.yaml or takes one out. Every other line stays as it is."""

import json
import re
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

import yaml

from librarian.files.disk import as_text
from librarian.note import with_newline
from librarian.rules import RULES_FILE, parse_rules, read_rules
from librarian.rules.checks import check_rules
from librarian.rules.schema import Rule, Rules
from state.atomic_write import atomic_write
from state.errors import UsageError
from state.i18n import msg
from state.yaml_files.edit import with_item, without_item


def with_rule(rules: Rules, new: Rule) -> tuple[Rules, int]:
    """Also its position: before any rule that would take all of its notes, and otherwise last."""
    new = _freely_named(new, rules.rules) if new.name else new
    rivals = (at for at, old in enumerate(rules.rules) if new.folder and old.folder and old.when.covers(new.when))
    at = next(rivals, len(rules.rules))
    changed = rules.model_copy(update={"rules": [*rules.rules[:at], new, *rules.rules[at:]]})
    check_rules(changed)
    return changed, at


def _freely_named(rule: Rule, others: Iterable[Rule]) -> Rule:
    taken = {other.name.casefold() for other in others}
    names = (rule.name if number == 1 else f"{rule.name} {number}" for number in count(1))
    return rule.model_copy(update={"name": next(name for name in names if name.casefold() not in taken)})


def same_rule(rule: Rule, others: Iterable[Rule]) -> Rule | None:
    """One that does the same, whatever it is called."""
    effect = rule.model_dump(exclude={"name", "memory"})
    return next((other for other in others if other.model_dump(exclude={"name", "memory"}) == effect), None)


def overruling(rule: Rule, rules: Rules) -> Rule | None:
    """An earlier rule that takes all of its notes."""
    earlier = rules.rules[: rules.rules.index(rule)] if rule.folder else []
    return next((other for other in earlier if other.folder and other.when.covers(rule.when)), None)


def add_rule(library: Path, rule: Rule) -> None:
    """The caller holds the library's lock."""
    wanted, at = with_rule(read_rules(library), rule)
    _rewrite(library / RULES_FILE, wanted, lambda text: with_item(text, "rules", at, wanted.rules[at].as_written()))


def remove_rule(library: Path, at: int) -> None:
    rules = read_rules(library)
    wanted = rules.model_copy(update={"rules": rules.rules[:at] + rules.rules[at + 1 :]})
    bare_key = "(?!)" if wanted.rules else r"(?m)^rules: *\n"
    _rewrite(path := library / RULES_FILE, wanted, lambda text: re.sub(bare_key, "", without_item(text, "rules", at)))
    with suppress(OSError):  # As it was before its first rule.
        if not (path.is_symlink() or path.read_bytes()):
            path.unlink()
            path.parent.rmdir()


def _rewrite(path: Path, wanted: Rules, edit: Callable[[str], str]) -> None:
    try:
        path = path.resolve()  # The owner may keep one file for several libraries.
        old = path.read_bytes() if path.exists() else b""
        encoding = json.detect_encoding(old)
        text = old.decode(encoding)
        new = with_newline(edit(with_newline(text, "\n")), "\r\n" if "\r\n" in text else "\n").encode(encoding)
        if not _holds(new, wanted):
            raise UsageError(msg("Cannot change {path} safely, as it is written. Edit it by hand.", path=as_text(path)))
        path.parent.mkdir(exist_ok=True)
        mode = stat.S_IMODE(path.stat().st_mode if old else path.parent.stat().st_mode & 0o666)
        if not mode & stat.S_IWUSR:
            raise UsageError(msg("{path} is read-only, so nothing was changed.", path=as_text(path)))
        with atomic_write(path) as file:
            file.write(new)
        path.chmod(mode)
    except OSError as error:
        raise UsageError(msg("Cannot write {path}: {reason}.", path=as_text(path), reason=error.strerror)) from error


def _holds(data: bytes, wanted: Rules) -> bool:
    """YAML can be written in many ways, so the result is read back."""
    try:
        return parse_rules(data).model_dump() == wanted.model_dump()
    except (UsageError, yaml.YAMLError):
        return False
