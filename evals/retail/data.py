"""Reads the benchmark's three files."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from state.errors import UsageError
from state.i18n import join, msg

SHOP, TASKS, EPISODES = "retail-shop.json.gz", "retail-tasks.json", "support-episodes.json.gz"
Json = dict[str, Any]
M = TypeVar("M", bound=BaseModel)


class ToolSchema(BaseModel):
    """One tool's definition."""

    name: str
    description: str
    parameters: Json
    writes: bool


class Records(BaseModel):
    """The shop's policy, tools, products, users and orders."""

    policy: str
    tools: list[ToolSchema]
    products: dict[str, Json]
    users: dict[str, Json]
    orders: dict[str, Json]

    @property
    def writing_tools(self) -> set[str]:
        return {tool.name for tool in self.tools if tool.writes}


class Call(BaseModel):
    """A tool's name and arguments."""

    name: str
    arguments: Json

    def means(self, other: "Call") -> bool:
        """The same call, whatever the order of its items."""
        return (self.name, self._unordered()) == (other.name, other._unordered())

    def _unordered(self) -> Json:
        old, new = self.arguments.get("item_ids"), self.arguments.get("new_item_ids")
        if not isinstance(old, list):
            return self.arguments
        if isinstance(new, list) and len(new) == len(old):
            return self.arguments | {"item_ids": sorted(map(str, zip(old, new, strict=True))), "new_item_ids": None}
        return self.arguments | {"item_ids": sorted(map(str, old))}


class Task(BaseModel):
    """A customer's request, with its gold actions."""

    id: str
    user_id: str
    request: str
    knows: str | None = None
    does_not_know: str | None = None
    manner: str | None = None
    gold_actions: list[Call]
    must_say: list[str] = []


class Message(BaseModel):
    """One message of a recorded episode."""

    role: str
    content: str | None = None
    tool_calls: list[Call] | None = None


class Episode(BaseModel):
    """One recorded conversation between a model and a customer."""

    id: str
    domain: str
    user_id: str | None
    gold_actions: list[Call]
    messages: list[Message]


class _Tasks(BaseModel):
    tasks: list[Task]


class _Episodes(BaseModel):
    episodes: list[Episode]


@dataclass(frozen=True)
class Benchmark:
    """The records, tasks and episodes together."""

    records: Records
    tasks: list[Task]
    episodes: list[Episode]


def read_benchmark(folder: Path) -> Benchmark:
    if not folder.is_dir():
        raise UsageError(
            msg(
                "{folder} is not a folder. Give --data the folder with {shop}, {tasks} and {episodes}.",
                folder=folder,
                shop=SHOP,
                tasks=TASKS,
                episodes=EPISODES,
            )
        )
    if missing := [name for name in (SHOP, TASKS, EPISODES) if not (folder / name).is_file()]:
        raise UsageError(
            msg(
                "{folder} has no {files}. Give --data the retail benchmark's folder.",
                folder=folder,
                files=join(msg(" or "), missing),
            )
        )
    records, tasks = _read(folder / SHOP, Records), _read(folder / TASKS, _Tasks).tasks
    episodes = [each for each in _read(folder / EPISODES, _Episodes).episodes if each.domain == "retail"]
    if not tasks:
        raise UsageError(msg("{file} has no tasks.", file=folder / TASKS))
    for name, cases in ((TASKS, tasks), (EPISODES, episodes)):
        for case in cases:
            if case.user_id not in records.users:
                raise UsageError(
                    msg(
                        "{file}: {case} is for the user {user}, who is not in {shop}.",
                        file=folder / name,
                        case=case.id,
                        user=case.user_id,
                        shop=SHOP,
                    )
                )
    return Benchmark(records, tasks, episodes)


def _read(path: Path, shape: type[M]) -> M:
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return shape.model_validate_json(content.decode("utf-8-sig"))
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise UsageError(msg("Cannot read {path}: {error}.", path=path, error=error)) from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or msg("its text")
        raise UsageError(
            msg(
                "{path} is not in the benchmark's format: {place}: {cause}.", path=path, place=place, cause=first["msg"]
            )
        ) from error
