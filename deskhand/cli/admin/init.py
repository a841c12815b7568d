"""`deskhand init`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from deskhand.cli.notes.organize import Library
from deskhand.cli.output.questions import ask
from deskhand.cli.output.terminal import can_ask, print_json, say
from deskhand.cli.session import AsJson
from state.i18n import msg


def init(
    inbox: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of new notes.")] = None,
    library: Library = None,
    provider: Annotated[
        str | None, typer.Option(help="Such as OpenAI, Anthropic, Qwen or Ollama, or one of LangChain's.")
    ] = None,
    base_url: Annotated[str | None, typer.Option(help="Any OpenAI-compatible endpoint.")] = None,
    model: Annotated[
        str | None,
        typer.Option(help="The model's name. The key is read from the provider's own variable, or OPENAI_API_KEY."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Remember your folders, and choose and test a model if you want one."""
    from deskhand.cli.admin.choose_model import ask_for_model, given_model
    from deskhand.services.folder_setup import save_folders
    from state.config.edit import editing_config
    from state.config.settings import Settings, find_config, find_home
    from state.yaml_files.load import read_yaml

    path = find_config(find_home())
    asking = can_ask() and not as_json
    config = read_yaml(path)
    notes: dict[str, Any] = config.get("notes") or {}
    if asking and library is None:
        library = _ask_folder(msg("Your library of notes"), notes.get("library") or "~/Notes")
    if asking and inbox is None:
        inbox = _ask_folder(msg("Your inbox of new notes"), notes.get("inbox") or f"{library}/Inbox")
    for folder in save_folders(path, inbox, library):
        say(msg("Made the folder {folder}", folder=folder), aside=True)
    endpoint = None
    if provider or base_url or model:
        endpoint = given_model(find_home(), provider, base_url, model, config.get("endpoint") or {})
    elif asking:
        endpoint = ask_for_model(find_home(), config.get("endpoint") or {})
    if endpoint:
        with editing_config(path) as config:
            config["endpoint"] = endpoint
    saved = Settings.load().config.notes
    if as_json:
        print_json({"config": path, "inbox": saved.inbox, "library": saved.library})
    elif saved.inbox and saved.library:
        say(msg("Saved {path}\nPut notes in {inbox}, then run: deskhand organize", path=path, inbox=saved.inbox))
    else:
        say(msg("Saved {path}\nTo set your folders, run: deskhand init --inbox DIR --library DIR", path=path))


def _ask_folder(question: str, default: str) -> Path:
    return Path(ask(question, default=default).strip().strip("'\""))
