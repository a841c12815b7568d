"""The shape of library.yaml, and how a rule reads in words."""

import re
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from librarian.files.names import is_portable
from librarian.rules.dates import FIELDS, PLACEHOLDER
from librarian.rules.file_kinds import KINDS, as_kind
from librarian.rules.patterns import check_pattern
from librarian.wording import comma_list, ruled_folder
from state.i18n import join, msg
from state.text.lists import any_of
from state.text.validation_errors import suggest

MOST_RULES = 500
ANY_VALUE = "*"
_EMPTY = msg('it is empty. YAML reads # as a comment, so write a tag without it or in quotes, as "#wip"')


def _as_list(given: object) -> object:
    listed = given if isinstance(given, list) else [given]
    if any(each is None or (isinstance(each, str) and not each.strip()) for each in listed):
        raise ValueError(_EMPTY)
    return listed


def _legacy_encoding(label: str) -> str:
    """As a browser takes it: gb2312 stands for GB 18030, and latin1 for Windows-1252."""
    from w3lib.encoding import resolve_encoding

    codec = resolve_encoding(label)
    with suppress(LookupError, UnicodeError):
        if codec and "a\n".encode(codec) == b"a\n":
            return codec
    raise ValueError(
        msg("{label} is not an encoding such as gbk, big5 or cp1252. UTF-16 needs no setting", label=label)
    )


def _pattern(text: str) -> str:
    check_pattern(text := text.strip())
    return text


def _tag(text: str) -> str:
    tag = text.strip().lstrip("#")
    if not tag or re.search(r"[\s,，#]", tag):
        raise ValueError(
            msg("{text} is not a tag: a tag has no space or comma. Write several as [one, two]", text=repr(text))
        )
    return tag


def _kind(word: str) -> str:
    if kind := as_kind(word):
        return kind
    choices = msg("Use one of {kinds}, or an extension such as .gpx", kinds=comma_list(KINDS))
    raise ValueError(msg("{word} is not a kind of file.", word=word) + (suggest(word.lower(), KINDS) or " " + choices))


def _inside(path: str) -> str:
    """A path from the top of the library, with no slash at either end."""
    text = path.strip().replace("\\", "/").removeprefix("./")
    if re.match(r"/|~/|[a-zA-Z]:/|inbox:", text) or ".." in text.split("/"):
        raise ValueError(
            msg("{path} is outside the library. Give a path from the top of it, such as Finance/2026", path=path)
        )
    return text.rstrip("/")


def _destination(path: str) -> str:
    if path.strip() in (".", "/"):
        return "."
    folder = _inside(path)
    for field in PLACEHOLDER.findall(folder):
        if field not in FIELDS:
            known = [f"{{{each}}}" for each in FIELDS]
            advice = suggest(f"{{{field.lower()}}}", known) or " " + msg("Use {fields}", fields=comma_list(known))
            raise ValueError(msg("{field} is not a part of a date.", field=f"{{{field}}}") + advice)
    for part in PLACEHOLDER.sub("1", folder).split("/"):
        if not part or part[0] == "." or re.search("[{}]", part) or not is_portable(part):
            raise ValueError(
                msg("{path} is not a folder name that works on every system, or it is hidden", path=repr(path))
            )
    return folder


Patterns = Annotated[list[Annotated[str, AfterValidator(_pattern)]], BeforeValidator(_as_list)]
Tags = Annotated[list[Annotated[str, AfterValidator(_tag)]], BeforeValidator(_as_list)]
LibraryPath = Annotated[str, Field(min_length=1), AfterValidator(_inside)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class When(_Strict):
    """A rule's conditions. All must hold, and of a list any one entry."""

    about: Patterns = []
    name: Patterns = []
    text: Patterns = []
    tag: Tags = []
    property: dict[str, Patterns] = {}
    kind: Annotated[list[Annotated[str, AfterValidator(_kind)]], BeforeValidator(_as_list)] = []
    sender: Patterns = []
    source: Patterns = []
    path: Annotated[list[LibraryPath], BeforeValidator(_as_list)] = []

    def given(self) -> dict[str, list[str]]:
        """Each condition's entries. A property goes by its key and a colon."""
        plain = {key: entries for key, entries in self if entries and key != "property"}
        return plain | {f"{key}:": entries for key, entries in self.property.items()}

    def covers(self, other: "When") -> bool:
        """Whether it plainly matches every note that the other does."""
        theirs = {key: {each.casefold() for each in entries} for key, entries in other.given().items()}
        ours = ((key, {each.casefold() for each in entries}) for key, entries in self.given().items())
        return all(key in theirs and theirs[key] <= entries for key, entries in ours)

    def in_words(self) -> str:
        return join(msg(", and "), (_condition_in_words(key, any_of(each)) for key, each in self.given().items()))


def _condition_in_words(key: str, values: str) -> str:
    words = {
        "about": msg("about {values}", values=values),
        "name": msg("name has {values}", values=values),
        "text": msg("text has {values}", values=values),
        "tag": msg("tagged {values}", values=values),
        "kind": msg("kind is {values}", values=values),
        "sender": msg("sender is {values}", values=values),
        "source": msg("source is {values}", values=values),
        "path": msg("in {values}", values=values),
    }
    return words.get(key) or join(" ", [key, values])


class Rule(_Strict):
    """Which notes, and what is done with them."""

    name: str = ""
    when: When = When()
    folder: Annotated[str, AfterValidator(_destination)] | None = None
    tags: Tags = []
    properties: dict[str, str | list[str]] = {}
    leave: bool = False
    never_file_into: LibraryPath | None = None
    memory: str | None = None  # The fact that it was made from, with which it goes.

    @field_validator("properties")
    @classmethod
    def _no_tags(cls, properties: dict[str, Any]) -> dict[str, Any]:
        if any(key.lower() in ("tags", "tag") or not key.strip() for key in properties):
            raise ValueError(msg("a property needs a name, and tags go under the rule's own key, tags"))
        return properties

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        files = self.folder is not None or bool(self.tags or self.properties)
        if self.never_file_into:
            if files or self.leave or self.when.given():
                raise ValueError(msg("never_file_into stands alone in a rule. Make two rules of it"))
        elif not self.when.given():
            raise ValueError(
                msg("it does not say which notes it is for. Add a condition, as in when: {{name: invoice}}")
            )
        elif self.leave and files:
            raise ValueError(msg("it both leaves notes alone and files or labels them. Choose one"))
        elif not (self.leave or files):
            raise ValueError(msg("it does nothing. Give it a folder, tags or properties, or leave: true"))
        return self

    @property
    def label(self) -> str:
        return self.name or self.when.in_words() or self.in_words()

    @property
    def closed_paths(self) -> list[str]:
        """The folders that it lets nothing into."""
        if self.never_file_into:
            return [self.never_file_into]
        return self.when.path if self.leave and self.when.given().keys() == {"path"} else []

    def effect_in_words(self) -> str:
        if self.never_file_into:
            return msg("file nothing under {folder}", folder=self.never_file_into)
        values = {key: value if isinstance(value, str) else comma_list(value) for key, value in self.properties.items()}
        effects = [
            msg("leave it alone") if self.leave else "",
            msg("file under {folder}", folder=ruled_folder(self.folder)) if self.folder else "",
            msg("tag {tags}", tags=comma_list(self.tags)) if self.tags else "",
            *(msg("set {key}: {value}", key=key, value=value) for key, value in values.items()),
        ]
        return join("; ", effects)

    def in_words(self) -> str:
        return join(" → ", [self.when.in_words(), self.effect_in_words()])

    def as_written(self) -> dict[str, Any]:
        """For library.yaml, where one entry needs no list."""
        written = self.model_dump(exclude_defaults=True)
        for conditions in (written.get("when", {}), written.get("when", {}).get("property", {})):
            conditions |= {key: each[0] for key, each in conditions.items() if isinstance(each, list) and not each[1:]}
        return written


class Rules(_Strict):
    """The contents of library.yaml."""

    ignore: list[str] | None = None
    never_file_into: list[str] | None = None
    hold_tags: Tags = ["hold", "wip", "暂缓"]
    quiet_seconds: float = Field(default=300, ge=0, allow_inf_nan=False)
    encoding: Annotated[str, AfterValidator(_legacy_encoding)] | None = None
    rules: Annotated[list[Rule], BeforeValidator(lambda given: given or []), Field(max_length=MOST_RULES)] = []
