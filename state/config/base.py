"""The base of every part of deskhand.yaml."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Base class of a config section. An unknown key is refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
