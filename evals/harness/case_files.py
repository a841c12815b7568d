"""Finds, reads and writes case files."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from evals.harness.case import Case, CaseCall, CasePart
from state.config.settings import Settings
from state.errors import UsageError
from state.i18n import join, msg
from state.text.validation_errors import explain
from state.yaml_files.load import read_yaml

SHIPPED = Path(__file__).parents[1] / "cases"
FIXTURE_SUFFIX = ".files"
Written = dict[str, Any]


def own_cases(settings: Settings) -> Path:
    return settings.config_path.parent / "evals"


def find_cases(paths: Sequence[Path], only: Sequence[str] = ()) -> list[Case]:
    files = {file.resolve(): None for path in paths for file in _case_files(path)}
    wanted = [file for file in files if not only or any(fnmatchcase(file.stem, f"*{each}*") for each in only)]
    if not wanted:
        folders, like = ", ".join(map(str, paths)), join(msg(" or "), only)
        fault = (
            msg("There is no case named like {like} in {folders}.", like=like, folders=folders)
            if only
            else msg("There is no case in {folders}.", folders=folders)
        )
        raise UsageError(join(" ", [fault, msg("Make one: deskhand eval add RUN")]))
    names: dict[str, Path] = {}
    for file in wanted:
        if names.setdefault(file.stem, file) != file:
            raise UsageError(
                msg("{other} and {file} have the same name. Rename one.", other=names[file.stem], file=file)
            )
    read = cache(read_written)  # Many cases extend one file.
    return [_case(file, [(each, read(each)) for each in lineage(file, read)]) for file in wanted]


def load_case(path: Path) -> Case:
    return find_cases([path])[0]


def _case_files(path: Path) -> list[Path]:
    if not path.exists():
        raise UsageError(msg("There is no file or folder {path}.", path=path))
    if path.is_file():
        return [path]
    inside = (each for each in sorted(path.iterdir()) if not each.name.startswith(("_", ".")))
    kept = (each for each in inside if (each.suffix != FIXTURE_SUFFIX if each.is_dir() else _is_yaml(each)))
    return [file for each in kept for file in _case_files(each)]


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.stem != "deskhand"


def read_written(path: Path) -> Written:
    # A tool's arguments and results are JSON, which has no dates.
    return read_yaml(path, example="steps: and expect:", as_text=["timestamp"])


def lineage(path: Path, read: Callable[[Path], Written] = read_written) -> list[Path]:
    """The file, then what it extends."""
    found = [path]
    while named := read(found[-1]).get("extends"):
        base = (found[-1].parent / str(named)).resolve()
        if base in found or not base.is_file():
            raise UsageError(
                msg("{file}: extends names {base}, which is missing or leads back here.", file=found[-1], base=base)
            )
        found.append(base)
    return found


def _case(path: Path, files: list[tuple[Path, Written]]) -> Case:
    written: Written = {}
    for file, own in reversed(files):
        own = {key: value for key, value in own.items() if key != "extends" and value is not None}
        own |= {key: (file.parent / str(own[key])).resolve() for key in ("config", "fixture") if key in own}
        if isinstance(servers := own.get("stand_ins"), list):
            own["stand_ins"] = [each | {"folder": file.parent} if isinstance(each, dict) else each for each in servers]
        if isinstance(own.get("results"), list) and isinstance(written.get("results"), list):
            calls = [_call_of(each) for each in own["results"]]
            own["results"] = own["results"] + [each for each in written["results"] if _call_of(each) not in calls]
        written = merged(written, own)
    try:
        return Case.model_validate(written | {"path": path})
    except ValidationError as error:
        parts = [*CasePart.__subclasses__(), *CaseCall.__subclasses__()]
        keys = {key for part in parts for key in part.model_fields} | {"extends"}
        raise UsageError(f"{path}: " + explain(error, keys)) from error


def _call_of(result: object) -> object:
    return (result.get("tool"), result.get("args", {})) if isinstance(result, dict) else result


def merged(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: merged(base.get(key), value) for key, value in over.items()}
