"""The models of a live eval. Each is one that the user configured: a case cannot name an endpoint."""

from dataclasses import dataclass

from state.config.desks import Desk, ModelOptions
from state.config.endpoints import resolve_model
from state.config.settings import Settings
from state.errors import UsageError
from state.i18n import msg
from state.model import ModelSettings

NO_MODEL = msg("--live and --judge need a model. Run `deskhand init`, or set DESKHAND_MODEL and OPENAI_BASE_URL.")


@dataclass(frozen=True)
class LiveModels:
    """Who plays the agent and the customer. A name replaces the configured model's, on the same endpoint."""

    settings: Settings
    agent_name: str | None = None
    customer_name: str | None = None
    customer_settings: Settings | None = None  # Two configs that are compared meet the same customer.

    def agent(self, desk: str) -> ModelSettings:
        return _resolved(self.settings, self.settings.config.desks.get(desk, Desk()), _named(self.agent_name))

    def customer(self, desk: str) -> ModelSettings:
        settings = self.customer_settings or self.settings
        own = settings.config.evals.customer
        # With an endpoint of its own it starts afresh, so that the desk's key does not go there.
        options = Desk() if own.base_url else settings.config.desks.get(desk, Desk())
        return _resolved(settings, options, own, _named(self.customer_name))


def _named(name: str | None) -> ModelOptions:
    return ModelOptions(model=name) if name else ModelOptions()


def _resolved(settings: Settings, desk: Desk, *overrides: ModelOptions) -> ModelSettings:
    if model := resolve_model(settings.config.endpoint, desk, str(settings.config_path), *overrides):
        return model
    raise UsageError(NO_MODEL)
