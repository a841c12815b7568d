"""The embedding model that the settings name. Nothing heavy is imported until a text is embedded."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import ValidationError

from ledger.locks import Locks
from ledger.tables.contents import storable
from state.config.secrets import expand
from state.config.settings import Settings, fingerprint
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.model import ModelSettings
from state.text.validation_errors import explain

if TYPE_CHECKING:
    from memory.search.bm25 import Floats

TIMEOUT = 30


def download_is_agreed() -> bool:
    return os.environ.get("DESKHAND_DOWNLOAD", "").strip().lower() == "yes"


class Embedder:
    """Turns texts into vectors, at an endpoint or with a model that is converted once into the home."""

    def __init__(self, settings: Settings, locks: Locks) -> None:
        self._settings, self._locks = settings, locks
        self.options = options = settings.config.embeddings
        self.name = options.model
        self.id = fingerprint(options.model, options.base_url or "", str(options.folder or ""))[:12]
        self.converted = settings.home / "models" / self.id

    @property
    def is_ready(self) -> bool:
        return bool(self.options.base_url) or self.converted.exists()

    @property
    def needs_download(self) -> bool:
        return not (self.is_ready or self.options.folder)

    def install(self) -> None:
        """Only for a caller that has the user's yes, where `needs_download`."""
        from memory.search.local_model import convert, download

        with self._locks.hold("model", self.id):
            if not self.is_ready:
                self._settings.folder("models")
                convert(self.options.folder or download(self.name, self.options.mirror), self.converted)

    def embed(self, texts: Sequence[str]) -> "Floats":
        """One vector of length 1 for each text."""
        import numpy as np

        clean = [storable(text) for text in texts]
        if self.options.base_url:
            from provider.embeddings import embed_remotely

            vectors = np.array(embed_remotely(self._endpoint(self.options.base_url), clean), np.float32)
        else:
            from memory.search.local_model import embed_locally

            vectors = embed_locally(self.converted, clean)
        if not np.isfinite(vectors).all():
            raise DeskhandError(
                msg("The embedder {model} gave a vector that is not made of numbers.", model=self.options.model)
            )
        unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-12))
        return unit

    def _endpoint(self, url: str) -> ModelSettings:
        key = expand(self.options.api_key or "", f"{self._settings.config_path}: embeddings.api_key")
        values = {"model": self.options.model, "base_url": url, "api_key": key, "timeout": TIMEOUT, "max_retries": 1}
        try:
            return ModelSettings.model_validate(values)
        except ValidationError as error:
            raise UsageError(f"{self._settings.config_path}: embeddings: " + explain(error, values)) from None
