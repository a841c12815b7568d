# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "gguf>=0.19,<1",
#     "huggingface-hub>=1",
#     "ml-dtypes>=0.5",
#     "numpy>=2",
#     "safetensors>=0.8",
# ]
# ///
"""Downloads a small model and converts it to a Q8_0 GGUF file, without torch.

Granite gets a Modelfile for Ollama beside it. Usage: uv run to_gguf.py granite OUTPUT.gguf
"""

# mypy: disable-error-code="import-not-found"

import argparse
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy the checkpoint's bfloat16 type)
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors.numpy import load_file


class Model(NamedTuple):
    """A model on the hub, with llama.cpp's names for its parts."""

    repository: str
    architecture: str
    pre_tokenizer: str


MODELS = {
    "granite": Model("ibm-granite/granite-3.3-2b-instruct", "granite", "refact"),
    "smollm": Model("HuggingFaceTB/SmolLM2-135M-Instruct", "llama", "smollm"),
}
FILES = ["config.json", "*.safetensors", "tokenizer.json", "tokenizer_config.json"]
# Granite's own template leaves earlier tool calls out of the history, so this one writes them as the model does.
GRANITE_TEMPLATE = """\
<|start_of_role|>system<|end_of_role|>{{ .System }}{{ if .Tools }} TOOL_HINT{{ end }}<|end_of_text|>
{{ if .Tools }}<|start_of_role|>available_tools<|end_of_role|>{{ .Tools }}<|end_of_text|>
{{ end }}{{ range .Messages }}{{ if ne .Role "system" }}\
<|start_of_role|>{{ if eq .Role "tool" }}tool_response{{ else }}{{ .Role }}{{ end }}<|end_of_role|>{{ .Content }}\
{{ if .ToolCalls }}<|tool_call|>[{{ range $i, $call := .ToolCalls }}{{ if $i }}, {{ end }}\
{"name": "{{ $call.Function.Name }}", "arguments": {{ $call.Function.Arguments }}}{{ end }}]{{ end }}<|end_of_text|>
{{ end }}{{ end }}<|start_of_role|>assistant<|end_of_role|>"""
Q8_0 = gguf.GGMLQuantizationType.Q8_0


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def add_settings(writer: gguf.GGUFWriter, model: Model, config: dict[str, Any]) -> None:
    writer.add_name(model.repository.partition("/")[2])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    if model.architecture == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_tokenizer(writer: gguf.GGUFWriter, model: Model, source: Path) -> None:
    tokenizer = read_json(source / "tokenizer.json")
    vocab: dict[str, int] = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    tokens = sorted(vocab, key=vocab.__getitem__)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(model.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(source / "tokenizer_config.json")["chat_template"])


def interleave_rotary_rows(weight: NDArray[np.float32], head_size: int) -> NDArray[np.float32]:
    """Transformers rotates rows (i, i + half) of each head; llama.cpp rotates (2i, 2i + 1)."""
    within_head = np.arange(head_size).reshape(2, -1).T.ravel()
    return weight.reshape(-1, head_size, weight.shape[1])[:, within_head].reshape(weight.shape)


def add_tensors(writer: gguf.GGUFWriter, model: Model, source: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[model.architecture.upper()], config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    tensors = {name: array for shard in source.glob("*.safetensors") for name, array in load_file(shard).items()}
    for name, stored in sorted(tensors.items()):
        gguf_name = names.get_name(name, try_suffixes=[".weight"])
        if gguf_name is None:
            raise ValueError(f"{name} is not a {model.architecture} tensor")
        weight = stored.astype(np.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weight = interleave_rotary_rows(weight, head_size)
        if weight.ndim == 1:
            writer.add_tensor(gguf_name, weight)
        else:
            writer.add_tensor(gguf_name, gguf.quantize(weight, Q8_0), raw_dtype=Q8_0)


def convert(model: Model, source: Path, output: Path) -> None:
    """Write through a temporary name, so an interrupted run leaves no truncated model."""
    config = read_json(source / "config.json")
    output.parent.mkdir(parents=True, exist_ok=True)
    partial = output.with_name(output.name + ".partial")
    writer = gguf.GGUFWriter(partial, model.architecture)
    add_settings(writer, model, config)
    add_tokenizer(writer, model, source)
    add_tensors(writer, model, source, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(output)


def write_modelfile(source: Path, weights: Path, threads: int | None) -> None:
    """The instruction on tools is taken from the model's own template, since it was trained on those words."""
    own_template = read_json(source / "tokenizer_config.json")["chat_template"]
    hint = re.search(r'[^"]*access to the following tools[^"\n]*', own_template)
    if hint is None:
        raise ValueError("The model's template has no instruction on tools")
    template = GRANITE_TEMPLATE.replace("TOOL_HINT", hint[0].strip())
    parameters = f"PARAMETER num_thread {threads}\n" if threads else ""
    weights.with_name("Modelfile").write_text(f'FROM ./{weights.name}\nTEMPLATE """{template}"""\n{parameters}')


def main() -> None:
    parser = argparse.ArgumentParser(description="Convert a small model to GGUF.")
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("output", type=Path, help="GGUF file to write")
    parser.add_argument("--source", type=Path, help="model folder (default: download it)")
    parser.add_argument("--threads", type=int, help="for the Modelfile (default: Ollama chooses)")
    args = parser.parse_args()
    model = MODELS[args.model]
    source = args.source or Path(snapshot_download(model.repository, allow_patterns=FILES))
    convert(model, source, args.output)
    if args.model == "granite":
        write_modelfile(source, args.output, args.threads)


if __name__ == "__main__":
    main()
