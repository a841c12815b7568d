"""The providers that `deskhand init` offers. Model names change too often to list: ask the endpoint."""

from typing import NamedTuple

from state.i18n import msg
from state.model import ANTHROPIC, ANTHROPIC_URL, OLLAMA_URL, OPENAI_URL


class Preset(NamedTuple):
    """A provider's name and base URL."""

    name: str
    base_url: str
    needs_key: bool
    note: str = ""
    provider: str | None = None
    key_variable: str = ""  # The one that its own docs use.


PRESETS = (
    Preset("OpenAI", OPENAI_URL, True),
    Preset("DeepSeek", "https://api.deepseek.com", True, key_variable="DEEPSEEK_API_KEY"),
    Preset(
        "Qwen",
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        True,
        msg("A key works in one region. For Singapore, use https://dashscope-intl.aliyuncs.com/compatible-mode/v1."),
        key_variable="DASHSCOPE_API_KEY",
    ),
    Preset("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", True, key_variable="GEMINI_API_KEY"),
    Preset(
        "vLLM",
        "http://localhost:8000/v1",
        False,
        msg("Start it with --enable-auto-tool-choice and --tool-call-parser."),
    ),
    Preset("Ollama", OLLAMA_URL, False, msg("Start it with OLLAMA_CONTEXT_LENGTH=32768 or more.")),
    Preset(
        "llama.cpp", "http://localhost:8080/v1", False, msg("Start llama-server with --jinja and -c 32768 or more.")
    ),
    Preset("Anthropic", ANTHROPIC_URL, True, provider=ANTHROPIC),
    Preset("OpenRouter", "https://openrouter.ai/api/v1", True, key_variable="OPENROUTER_API_KEY"),
    Preset(
        "Azure",
        "",
        True,
        msg("Paste the target URI of your deployment. The model is the deployment's name."),
        key_variable="AZURE_OPENAI_API_KEY",
    ),
    Preset("LM Studio", "http://localhost:1234/v1", False),
)
