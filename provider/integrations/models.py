"""Make the LangChain chat model that the settings name."""

import json
import math
import os
from functools import lru_cache
from importlib import import_module
from typing import Any

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from langchain_openai import ChatOpenAI
from pydantic import SecretStr, ValidationError

from provider.errors import EndpointError
from provider.messages import Json
from provider.transport.clients import NO_KEY, root_client
from state.config.secrets import protect, redact
from state.i18n import msg, unless_changed
from state.model import ANTHROPIC, ModelSettings
from state.text.validation_errors import explain


def chat_model(settings: ModelSettings, options: Json) -> BaseChatModel:
    """`options` are arguments of the class, such as `temperature`."""
    if not settings.provider:
        return _responses_model(settings, options)
    given = {"max_retries": 0, "timeout": math.ceil(settings.longest_silence), **options}
    if settings.base_url:
        given["base_url"] = settings.base_url
    elif os.environ.get("LANGSMITH_GATEWAY", "").lower() not in ("", "false", "0", "no"):
        raise EndpointError(
            msg(
                "LANGSMITH_GATEWAY would send the prompts and the key for {provider} to LangSmith. Unset it, or "
                "set {variable} to the address that you mean.",
                provider=settings.provider,
                variable=settings.variable("BASE_URL"),
            )
        )
    if settings.provider == ANTHROPIC:
        given["require_finish_signal"] = True
    key = settings.api_key or (NO_KEY if settings.base_url else None)
    try:
        return _installed_model(settings.provider, settings.model, key, json.dumps(given, default=str))
    except Exception as error:  # Each class has its own ways to refuse its arguments.
        cause = (
            explain(error)
            if isinstance(error, ValidationError)
            else unless_changed(str(error), " ".join(str(error).split()))
        )
    raise EndpointError(
        msg(
            "Cannot use the provider {provider}: {cause}",
            provider=settings.provider,
            cause=redact(cause, settings.api_key),
        )
    )


def _responses_model(settings: ModelSettings, options: Json) -> BaseChatModel:
    """The provider stores nothing, so its reasoning must come back encrypted, to be sent again."""
    client = root_client(settings)
    return ChatOpenAI(
        model=settings.model,
        base_url=settings.base_url,
        api_key=NO_KEY,
        root_client=client,
        client=client,
        async_client=object(),
        use_responses_api=True,
        output_version="responses/v1",
        require_finish_signal=True,
        store=False,
        **options,
    )


@lru_cache(maxsize=32)
def _installed_model(provider: str, name: str, key: SecretStr | None, options: str) -> BaseChatModel:
    arguments = json.loads(options) | ({"api_key": key.get_secret_value()} if key else {})
    if ":" in provider:
        model: BaseChatModel = _model_class(provider)(model=name, **arguments)
    else:
        model = init_chat_model(name, model_provider=provider, **arguments)
    for value in vars(model).values():
        if isinstance(value, SecretStr):  # It may have read a key from the environment.
            protect(value.get_secret_value())
    return model


def _model_class(path: str) -> Any:
    module, _, name = path.partition(":")
    try:
        found = getattr(import_module(module), name)
    except ModuleNotFoundError as error:
        raise ImportError(
            msg("{error}. Install the package that has it beside Deskhand, with pip install.", error=error)
        ) from None
    if not (isinstance(found, type) and issubclass(found, BaseChatModel)):
        raise TypeError(msg("{name} is not a LangChain chat model.", name=name))
    return found
