"""Chooses between native and constrained tool calling, when the config leaves it at `auto`.

Only a model on a server of the user's own is put to the trial, and only once: the verdict is kept in the home's cache.
"""

from pathlib import Path

from provider.errors import ToolsRefused
from provider.messages import Reply
from provider.model_info import model_info
from state.atomic_write import atomic_write
from state.config.settings import fingerprint
from state.model import ModelSettings

SMALL = 15_000_000_000  # Parameters. A larger model gets the trial only after a reply that was no good.
_verdicts: dict[str, str] = {}  # For the other homes of this process: an eval makes one for each case.


class ToolCallingChoice:
    """Whether one model's turns are constrained."""

    def __init__(self, home: Path, model: ModelSettings) -> None:
        self._home, self._model = home, model
        self._chosen: str | None = self._stored() if model.tool_calling == "auto" else model.tool_calling

    @property
    def is_constrained(self) -> bool:
        return self._chosen == "constrained"

    def before_first_call(self, deadline: float | None) -> None:
        if not self._chosen and (model_info(self._model).parameters or SMALL) < SMALL:
            self.run_trial(deadline)

    def is_untried(self, reply: Reply) -> bool:
        """Whether the reply came from a server of the user's own, whose model has not had the trial."""
        is_ollama = reply.raw.get("system_fingerprint") == "fp_ollama"  # It shows even through a gateway.
        return not self._chosen and bool(is_ollama or model_info(self._model).server)

    def after_tools_refused(self) -> None:
        """Not stored: a refusal costs nothing, and the server's tool calling may be turned on later."""
        if self._model.tool_calling == "auto":
            self._chosen = "constrained"

    def check(self) -> None:
        """For `init` and `doctor`: choose afresh, and raise a ProviderError if the model can use tools in no way."""
        from provider.probe import check_json_replies, check_tool_calling

        if self._model.tool_calling == "constrained":
            check_json_replies(self._model)
        elif self._model.tool_calling != "auto":
            check_tool_calling(self._model)
        elif model_info(self._model).server:
            self.run_trial(None)
        else:
            try:
                check_tool_calling(self._model)
                self._store("native")
            except ToolsRefused:
                check_json_replies(self._model)
                self._store("constrained")

    def run_trial(self, deadline: float | None) -> None:
        from nodes.model.detection.trial import passes_trial

        self._store("native" if passes_trial(self._model, deadline) else "constrained")

    def _store(self, chosen: str) -> None:
        self._chosen = _verdicts[self._path.name] = chosen
        for folder in reversed(self._path.parents[:3]):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic_write(self._path, sync=False) as file:
            file.write(chosen.encode())

    @property
    def _path(self) -> Path:
        """Another model may come to have the same name."""
        model = fingerprint(self._model.identity, str(model_info(self._model).parameters))
        return self._home / "cache" / "tool-calling" / model

    def _stored(self) -> str | None:
        return self._path.read_text() if self._path.is_file() else _verdicts.get(self._path.name)
