"""A file that a call sends: written out in its arguments, or taken from the folder that the owner named."""

import mimetypes
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from state.i18n import msg
from tools.contract import InvalidCallError
from tools.schemas import Schema
from tools.sources.media import from_base64

MOST_BYTES = 50_000_000
_TEXT: Schema = {"type": "string"}


@dataclass(frozen=True)
class Upload:
    """A file's name and bytes."""

    name: str
    content: bytes

    def media_type(self, declared: str = "") -> str:
        """`declared` may be a list or a range, such as `image/png, image/jpeg` or `image/*`."""
        if declared and not {",", "*"} & set(declared):
            return declared
        return mimetypes.guess_type(self.name)[0] or "application/octet-stream"


@dataclass(frozen=True)
class Uploads:
    """Reads the arguments that stand for files."""

    folder: Path | None = None

    def schema(self, declared: Schema) -> Schema:
        """In place of a binary string, which no model can write."""
        if isinstance(declared.get("items"), dict):
            return declared | {"items": self.schema(declared["items"])}
        ways = {"text": _TEXT, "base64": _TEXT} | ({"path": _TEXT} if self.folder else {})
        advice = f"A file: give its filename and one of {', '.join(ways)}."
        advice += " A path starts at the upload folder." if self.folder else ""
        described = {"type": "object", "properties": {"filename": _TEXT, **ways}}
        return described | {"description": f"{declared.get('description', '')} {advice}".strip()}

    def read(self, name: str, given: Any) -> Upload:
        ways = given.keys() - {"filename"} if isinstance(given, dict) else ()
        if len(ways) != 1:
            raise InvalidCallError(
                msg("{name} is a file. Give its content in exactly one way, such as text.", name=name)
            )
        if "path" in given:
            return Upload(given.get("filename") or Path(given["path"]).name, self._from_folder(given["path"]))
        if "text" in given:
            return Upload(given.get("filename") or f"{name}.txt", given["text"].encode())
        if (content := from_base64(given["base64"])) is None:
            raise InvalidCallError(msg("{name}.base64 is not valid base64.", name=name))
        return Upload(given.get("filename") or name, content)

    def _from_folder(self, written: str) -> bytes:
        try:
            path = self.folder and (self.folder / written).resolve()
            if not (path and self.folder and path.is_relative_to(self.folder) and path.is_file()):
                raise InvalidCallError(msg("The upload folder has no file {written}.", written=written))
            if path.stat().st_size > MOST_BYTES:
                raise InvalidCallError(
                    msg(
                        "{written} is larger than the limit of {megabytes} MB.",
                        written=written,
                        megabytes=MOST_BYTES // 10**6,
                    )
                )
            return path.read_bytes()
        except (OSError, ValueError) as error:
            raise InvalidCallError(
                msg(
                    "Cannot read {written} in the upload folder ({cause}).", written=written, cause=type(error).__name__
                )
            ) from error
