"""The shape of deskhand.yaml."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from state.config.base import Section
from state.config.channels import Backend, Notify, PublicUrl, TurnLimits
from state.config.desks import Desk, ModelOptions
from state.i18n import msg
from state.playbooks import playbook_desks
from state.runs import MANAGER_DESK, NOTES_DESK
from state.text.lists import all_of
from state.text.validation_errors import suggest

LOCAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return (folder / path.expanduser()).resolve()


ConfigPath = Annotated[Path, AfterValidator(_beside_config)]


class NotesSettings(Section):
    """The `notes` section."""

    inbox: ConfigPath | None = None
    library: ConfigPath | None = None
    summaries: bool | None = None  # Unset adds one where the library has them.
    summary_limit: int = Field(default=200, gt=0)
    tags: bool = True
    subfolders: Literal["auto", "whole", "split"] = "auto"  # Whether a subfolder of the inbox moves as one.
    private: list[str] = []  # Paths and tags of notes that no endpoint may learn of.
    use_model: bool | None = None  # Whether organising may send notes to the model. Unset asks once.
    watch: bool = False  # Whether a running server organises files as they arrive.

    @field_validator("private", mode="before")
    @classmethod
    def _no_blank_rules(cls, rules: object) -> object:
        listed = rules if isinstance(rules, list) else [rules]
        if any(rule is None or not str(rule).strip("#/ ") for rule in listed):
            raise ValueError(
                msg('an entry is empty; YAML reads # as a comment, so write a tag in quotes, as "#health"')
            )
        return [rule if isinstance(rule, dict | list) else str(rule).strip() for rule in listed]


class EmbeddingSettings(Section):
    """The `embeddings` section: a model that runs here, or with `base_url` an OpenAI-compatible endpoint."""

    model: str = Field(default=LOCAL_EMBEDDER, min_length=1)
    folder: ConfigPath | None = None  # A copy of the model, in place of a download.
    mirror: str | None = None  # Stands in for huggingface.co.
    base_url: str | None = None
    api_key: str | None = Field(default=None, repr=False)

    @field_validator("base_url")
    @classmethod
    def _api_root(cls, url: str | None) -> str | None:
        if url and not url.startswith(("http://", "https://")):
            raise ValueError(msg("must be an http:// or https:// address, such as http://localhost:11434/v1"))
        return url and url.rstrip("/").removesuffix("/embeddings")


class MemorySettings(Section):
    """The `memory` section."""

    profile_tokens: int = Field(default=600, ge=0)
    recall_tokens: int = Field(default=500, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _no_cross_encoder(cls, written: object) -> object:
        if isinstance(written, dict) and (named := [key for key in ("rerank", "reranker_folder") if key in written]):
            raise ValueError(msg("Deskhand no longer has a cross-encoder. Remove {keys}", keys=all_of(named)))
        return written


class EvalSettings(Section):
    """The `evals` section."""

    customer: ModelOptions = Field(default_factory=ModelOptions)  # What is left unset is as for the case's desk.


class Config(Section):
    """The whole of deskhand.yaml."""

    approval_days: float = Field(default=7, gt=0)
    endpoint: ModelOptions = Field(default_factory=ModelOptions)
    notes: NotesSettings = Field(default_factory=NotesSettings)
    memory: MemorySettings = Field(default_factory=MemorySettings)
    embeddings: EmbeddingSettings = Field(default_factory=EmbeddingSettings)
    desks: dict[str, Desk] = {}
    public_url: PublicUrl | None = None  # Where people reach the server, behind a proxy.
    notify: Notify = Field(default_factory=Notify, repr=False)
    backends: dict[str, Backend] = {}
    turns: TurnLimits = Field(default_factory=TurnLimits)
    evals: EvalSettings = Field(default_factory=EvalSettings)

    @property
    def front_desks(self) -> list[str]:
        """Where a goal can be routed: desks that are on no team. The notes desk counts once it has a library."""
        own = {name: desk for name, desk in self.desks.items() if name not in (MANAGER_DESK, *playbook_desks())}
        members = {member for desk in own.values() for member in desk.team}
        usable = [name for name in own if name not in members and (name != NOTES_DESK or self.notes.library)]
        return usable or [NOTES_DESK]

    @model_validator(mode="after")
    def _staff_the_teams(self) -> Self:
        for name, desk in self.desks.items():
            for member in sorted(set(desk.team) - self.desks.keys()):
                raise ValueError(
                    msg(
                        "desks.{name}.team: there is no desk {member}.{suggestion}",
                        name=name,
                        member=member,
                        suggestion=suggest(member, self.desks),
                    )
                )
        if manager := self.desks.get(MANAGER_DESK):
            team = manager.team or self.front_desks
            # Sub-agents spend their caller's steps, and routing should not leave a desk with fewer than its own.
            steps = manager.max_steps + sum(self.desks[member].max_steps for member in team)
            given = {"max_steps": manager.max_steps} if "max_steps" in manager.model_fields_set else {}
            self.desks[MANAGER_DESK] = manager.model_copy(update={"team": team, "max_steps": steps} | given)
        return self

    @model_validator(mode="after")
    def _backends_name_all_they_reach(self) -> Self:
        for name, backend in self.backends.items():
            for desk in backend.desks:
                if desk not in self.desks:
                    raise ValueError(
                        msg(
                            "backends.{name}.desks: there is no desk {desk}.{suggestion}",
                            name=name,
                            desk=desk,
                            suggestion=suggest(desk, self.desks),
                        )
                    )
                for member in sorted(set(self.desks[desk].team) - set(backend.desks)):
                    raise ValueError(
                        msg(
                            "backends.{name}.desks: {desk} can delegate to {member}, which is not listed",
                            name=name,
                            desk=desk,
                            member=member,
                        )
                    )
        return self
