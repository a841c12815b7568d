"""The rules that a library's owner writes in library.yaml. A rule that would not be followed is an error."""

import contextlib
from pathlib import Path

import yaml
from pydantic import ValidationError

from librarian.files.disk import as_text
from librarian.rules.checks import check_rules, explain_rule
from librarian.rules.schema import Rules
from state.errors import UsageError
from state.i18n import join, msg
from state.text.validation_errors import explain, suggest
from state.yaml_files.load import load

RULES_FILE = ".deskhand/library.yaml"
AS_TEXT = ("bool", "int", "float", "timestamp")  # A folder may be called 01 or 2024-05-01.
_NEAR_MISSES = (".deskhand/library.yml", "library.yaml", "library.yml")


def read_rules(library: Path) -> Rules:
    path = library / RULES_FILE
    for stray in (library / name for name in _NEAR_MISSES):
        if _holds_rules(stray):
            raise UsageError(
                msg("{stray} is not read. Move its rules to {path}.", stray=as_text(stray), path=as_text(path))
            )
    try:
        return parse_rules(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return Rules()
    except UsageError as error:
        raise UsageError(msg("{path}: {error}", path=as_text(path), error=error)) from error
    except (OSError, yaml.YAMLError) as error:
        raise UsageError(msg("Cannot read {path}: {error}", path=as_text(path), error=error)) from error


def parse_rules(data: bytes) -> Rules:
    """Raises UsageError or YAMLError."""
    keys = _keys(data)
    if repeated := next((key for key in keys if keys.count(key) > 1), None):
        raise UsageError(msg("{repeated} is there twice. Make one list of the two.", repeated=repeated))
    written = load(data, as_text=AS_TEXT) or {}
    try:
        rules = Rules.model_validate(written)
    except ValidationError as error:
        place = error.errors()[0]["loc"]
        if place[:1] == ("rules",) and len(place) > 1 and isinstance(place[1], int):
            raise UsageError(
                msg("rule {number}: {problem}", number=place[1] + 1, problem=explain_rule(written["rules"][place[1]]))
            ) from error
        raise UsageError(join(" ", [explain(error, Rules.model_fields), _nested(error)])) from error
    check_rules(rules)
    return rules


def _holds_rules(path: Path) -> bool:
    """A file of that name may also be the owner's list of books."""
    with contextlib.suppress(OSError, yaml.YAMLError):
        return path.is_file() and not Rules.model_fields.keys().isdisjoint(_keys(path.read_bytes()))
    return False


def _keys(data: bytes) -> list[str]:
    """With repeats, of which loading would keep only the last."""
    top = yaml.compose(data, yaml.SafeLoader)
    return [str(key.value) for key, _ in top.value] if isinstance(top, yaml.MappingNode) else []


def _nested(error: ValidationError) -> str:
    """Names a key that is written under a list, where only paths may be."""
    for problem in error.errors():
        if problem["type"] in ("list_type", "string_type") and isinstance(problem["input"], dict) and problem["input"]:
            key = str(next(iter(problem["input"])))
            unknown = msg("{key} is not a known key under {parent}.", key=key, parent=problem["loc"][0])
            return unknown + suggest(key, Rules.model_fields.keys() - {key})
    return ""
