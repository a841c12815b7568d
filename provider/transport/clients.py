"""The OpenAI SDK's client for an endpoint, with Azure's addresses."""

from functools import lru_cache
from urllib.parse import quote

import openai
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from state.model import ModelSettings

# Without a key a client takes one from the environment, maybe meant for another endpoint.
NO_KEY = SecretStr("unused")


def model_client(settings: ModelSettings) -> openai.OpenAI:
    """For Chat Completions and embeddings, whose path on Azure names the deployment."""
    url = settings.base_url
    if settings.api_version and url.endswith("/openai"):
        url = f"{url}/deployments/{quote(settings.model, safe='')}"
    return _client(url, settings.api_key or NO_KEY, settings.api_version)


def root_client(settings: ModelSettings) -> openai.OpenAI:
    """For the list of models and the Responses API, which belong to no deployment."""
    url = settings.base_url.partition("/deployments/")[0] if settings.api_version else settings.base_url
    return _client(url, settings.api_key or NO_KEY, settings.api_version)


@lru_cache(maxsize=32)
def _client(base_url: str, key: SecretStr, api_version: str | None) -> openai.OpenAI:
    if api_version:
        secret = key.get_secret_value()
        return openai.AzureOpenAI(base_url=base_url, api_key=secret, api_version=api_version, max_retries=0)
    # Without `async_client` it builds one that is never called, and loads the CA certificates again for it.
    client: openai.OpenAI = ChatOpenAI(base_url=base_url, api_key=key, max_retries=0, async_client=object()).root_client
    return client
