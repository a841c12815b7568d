"""The embedder that runs on this machine: a BERT checkpoint, converted once for CTranslate2."""

import json
import os
import shutil
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from memory.search.bm25 import Floats
from state.errors import DeskhandError, UsageError
from state.i18n import msg

FILES = ("config.json", "tokenizer.json", "model.safetensors")
MOST_TOKENS = 128
_loading = threading.Lock()


def download(name: str, mirror: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(name, file, endpoint=mirror) for file in FILES]
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        cause = str(error).strip().partition("\n")[0]
        advice = msg("Set embeddings.mirror, or name a folder that has the model: see docs/search.md.")
        raise DeskhandError(
            msg("Cannot download {name}: {cause} {advice}", name=name, cause=cause, advice=advice)
        ) from error
    return Path(paths[0]).parent


def convert(source: Path, target: Path) -> None:
    """The target appears whole or not at all."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    if missing := [name for name in FILES if not (source / name).is_file()]:
        raise UsageError(msg("The model folder {source} lacks {missing}.", source=source, missing=", ".join(missing)))
    with TemporaryDirectory(dir=target.parent) as scratch:
        (draft := Path(scratch, "model")).mkdir()
        try:
            weights = {name.removeprefix("bert."): array for name, array in load_file(source / FILES[2]).items()}
            _specification(json.loads((source / FILES[0]).read_bytes()), weights).save(str(draft))
        except (KeyError, ValueError, SafetensorError) as error:
            raise UsageError(
                msg(
                    "{source} does not hold a BERT model that Deskhand can run: {error}.",
                    source=source,
                    error=repr(error),
                )
            ) from error
        shutil.copyfile(source / "tokenizer.json", draft / "tokenizer.json")
        draft.rename(target)


def _specification(config: dict[str, Any], weights: dict[str, Any]) -> Any:
    from ctranslate2 import specs

    def linear(layer: Any, *names: str) -> None:
        layer.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        layer.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    if config["model_type"] != "bert":
        raise ValueError(f"its type is {config['model_type']}")
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        prefix, attention = f"encoder.layer.{number}", layer.self_attention
        linear(attention.linear[0], *(f"{prefix}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(attention.linear[1], f"{prefix}.attention.output.dense")
        norm(attention.layer_norm, f"{prefix}.attention.output.LayerNorm")
        linear(layer.ffn.linear_0, f"{prefix}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{prefix}.output.dense")
        norm(layer.ffn.layer_norm, f"{prefix}.output.LayerNorm")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.register_vocabulary([str(token) for token in range(config["vocab_size"])])
    model.validate()
    model.optimize("int8")
    return model


@lru_cache(maxsize=2)
def _load(folder: Path) -> tuple[Any, Any]:
    import ctranslate2
    from tokenizers import Tokenizer, Truncation

    try:
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
        threads = min(4, max(1, (os.cpu_count() or 1) // 2))
        return tokenizer.compile(), ctranslate2.Encoder(str(folder), intra_threads=threads)
    except Exception as error:  # Both libraries raise bare exceptions.
        raise DeskhandError(
            msg(
                "Cannot load the model in {folder}: {error}. Delete it and run: deskhand index",
                folder=folder,
                error=error,
            )
        ) from error


def embed_locally(folder: Path, texts: Sequence[str]) -> Floats:
    """One at a time: it is as fast as a batch, and pads nothing."""
    with _loading:
        tokenizer, encoder = _load(folder)
    encodings = tokenizer.encode_batch(list(texts))
    outputs = (encoder.forward_batch([each.ids], token_type_ids=[each.type_ids]) for each in encodings)
    return np.array([np.array(each.last_hidden_state)[0].mean(0) for each in outputs], np.float32)
