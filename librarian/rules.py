"""The rules that a library's owner writes in library.yaml. A rule that would not be followed is an error."""

import contextlib
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from librarian.files.disk import as_text
from state.errors import UsageError
from state.text.validation_errors import explain, suggest
from state.yaml_files.load import load

RULES_FILE = ".deskhand/library.yaml"
_NOT_IN_A_PATH = ("bool", "int", "float", "timestamp")  # A folder may be called 01 or 2024-05-01.
_NEAR_MISSES = (".deskhand/library.yml", "library.yaml", "library.yml")


class Rules(BaseModel):
    """The contents of library.yaml."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    ignore: list[str] | None = None
    never_file_into: list[str] | None = None


def read_rules(library: Path) -> Rules:
    path = library / RULES_FILE
    for stray in (library / name for name in _NEAR_MISSES):
        if _holds_rules(stray):
            raise UsageError(f"{as_text(stray)} is not read. Move its rules to {as_text(path)}.")
    try:
        data = path.read_bytes()
        keys = _keys(data)
        if repeated := next((key for key in keys if keys.count(key) > 1), None):
            raise UsageError(f"{as_text(path)}: {repeated} is there twice. Make one list of the two.")
        return Rules.model_validate(load(data, as_text=_NOT_IN_A_PATH) or {})
    except (FileNotFoundError, NotADirectoryError):
        return Rules()
    except ValidationError as error:
        raise UsageError(f"{as_text(path)}: {explain(error, Rules.model_fields)}{_nested(error)}") from error
    except (OSError, yaml.YAMLError) as error:
        raise UsageError(f"Cannot read {as_text(path)}: {error}") from error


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
    """Names a key that is written under a rule, where only paths may be."""
    for problem in error.errors():
        if problem["type"] in ("list_type", "string_type") and isinstance(problem["input"], dict) and problem["input"]:
            key = str(next(iter(problem["input"])))
            return f" {key} is not a known key under {problem['loc'][0]}.{suggest(key, Rules.model_fields)}"
    return ""
