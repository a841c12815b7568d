"""Where a desk's own tools come from: the entries under `sources:` in deskhand.yaml.

Paths and ${ENV} references stay as written, so that a desk that is not in use needs neither its files nor its secrets.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, model_validator

from state.i18n import msg
from state.text.validation_errors import suggest, unknown_key

Text = Annotated[str, Field(min_length=1)]
MayBeEmpty = Annotated[str, BeforeValidator(lambda written: "" if written is None else written)]
ToolName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class _Keys(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, written: object) -> object:
        for key in written if isinstance(written, dict) else ():
            if key not in cls.model_fields:
                fix = suggest(str(key), cls.model_fields) or msg(
                    " The keys are: {keys}.", keys=", ".join(cls.model_fields)
                )
                raise ValueError(unknown_key(key, fix))
        return written


class BasicAuth(_Keys):
    """A user name and password for HTTP Basic authentication. An API may take its key as either, alone."""

    username: MayBeEmpty = ""
    password: MayBeEmpty = ""


class OAuth(_Keys):
    """The keys of an OAuth 2 client credentials grant."""

    token_url: Text
    client_id: Text
    client_secret: Text
    scope: str | None = None
    audience: str | None = None
    send_in_body: bool = False  # For servers that do not take the client's id and secret as basic auth.


class Source(_Keys):
    """The keys that every source has."""

    prefix: str = Field(default="", pattern=r"^[A-Za-z0-9_-]*$")


class RemoteSource(Source):
    """The keys of a source that is reached over HTTP."""

    headers: dict[str, str] = {}
    bearer: Text | None = None
    basic: BasicAuth | None = None
    oauth: OAuth | None = None
    ca_file: Text | None = None

    @property
    def has_credentials(self) -> bool:
        return bool(self.headers or self.bearer or self.basic or self.oauth)

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        if sum(login is not None for login in (self.bearer, self.basic, self.oauth)) > 1:
            raise ValueError(msg("keep only one of bearer, basic and oauth"))
        return self


class PythonSource(Source):
    """A Python file of LangChain tools."""

    python: Text


def _type_alone(parameter: object) -> object:
    return {"type": parameter} if isinstance(parameter, str) else parameter


class Query(_Keys):
    """A named SQL query, offered as a tool."""

    description: Text
    sql: Text
    parameters: dict[str, Annotated[dict[str, Any], BeforeValidator(_type_alone)]] = {}  # JSON Schemas.
    writes: bool = False


class SqlSource(Source):
    """A SQL database."""

    sql: Text
    description: str = ""  # What the database holds, for the model.
    max_rows: int = Field(default=200, gt=0)
    timeout: float = Field(default=10, gt=0)
    queries: dict[ToolName, Query] = {}


class OpenApiSource(RemoteSource):
    """An HTTP API with an OpenAPI document."""

    openapi: Text
    base_url: Text | None = None
    servers: dict[str, Text] = {}  # From an operation's own server, as the document writes it, to its address.
    slashes: dict[str, Literal["refused", "encoded", "plain"]] = {}  # By the name of a path's parameter.
    uploads: Text | None = None  # The folder whose files may be sent.


class McpSource(RemoteSource):
    """An MCP server, as a command or a URL."""

    mcp: Text
    args: list[str] = []
    env: dict[str, str] = {}
    start_timeout: float = Field(default=30, gt=0)


class GroupSource(_Keys):
    """Several reads, offered as one tool."""

    group: ToolName
    description: str = ""
    scopes: dict[str, str] = Field(min_length=1)


AnySource = PythonSource | SqlSource | OpenApiSource | McpSource | GroupSource
_KINDS: dict[str, type[AnySource]] = {
    "python": PythonSource,
    "sql": SqlSource,
    "openapi": OpenApiSource,
    "mcp": McpSource,
    "group": GroupSource,
}


def _of_its_kind(written: object) -> AnySource:
    keys = [str(key) for key in written] if isinstance(written, dict) else []
    kinds = [key for key in keys if key in _KINDS]
    if len(kinds) != 1:
        near = "" if kinds else next(filter(None, (suggest(key, _KINDS) for key in keys)), "")
        raise ValueError(
            msg(
                "a source has exactly one of the keys {kinds}, as in `- python: ops.py`.{suggestion}",
                kinds=", ".join(_KINDS),
                suggestion=near,
            )
        )
    return _KINDS[kinds[0]].model_validate(written)


Sources = list[Annotated[AnySource, PlainValidator(_of_its_kind)]]
