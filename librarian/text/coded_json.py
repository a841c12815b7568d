"""A model as JSON for a file, with the codes of the messages that it holds."""

from typing import Any, TypeVar

from pydantic import BaseModel, RootModel
from pydantic_core import to_json

from state.i18n.codes import codes_in, with_codes

M = TypeVar("M", bound=BaseModel)


def dump_with_codes(model: BaseModel) -> bytes:
    return to_json({**dict(model), "codes": codes_in(model.model_dump())})


def load_with_codes(kind: type[M], data: bytes) -> M:
    """Raises ValidationError."""
    fields = RootModel[dict[str, Any]].model_validate_json(data).root
    return kind.model_validate(with_codes(fields, fields.pop("codes", [])))
