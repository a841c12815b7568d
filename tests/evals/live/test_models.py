from evals.live.models import LiveModels
from state.config.settings import Settings
from state.model import ANTHROPIC_URL, OPENAI_URL

CONFIG = """
desks: {ops: {model: "anthropic:c", api_key: for-anthropic}}
evals: {customer: {model: "openai:m"}}
"""


def test_a_desks_key_stays_with_its_provider(desk):
    desk.configure(CONFIG)
    models = LiveModels(Settings.load(), agent_name="d")
    agent, customer = models.agent("ops"), models.customer("ops")
    assert (agent.model, agent.base_url, agent.api_key.get_secret_value()) == ("d", ANTHROPIC_URL, "for-anthropic")
    assert (customer.model, customer.base_url, customer.api_key) == ("m", OPENAI_URL, None)
