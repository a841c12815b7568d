from pydantic import SecretStr

from state.config.secrets import protect, redact


def test_a_protected_secret_is_hidden_anywhere_and_a_short_key_only_as_a_word():
    protect("tok-5551234567")
    assert redact("Bearertok-5551234567s") == "Bearer[secret]s"
    assert redact("key x, in a box", SecretStr("x")) == "key [secret], in a box"
    assert redact("key x, in a box") == "key x, in a box"
