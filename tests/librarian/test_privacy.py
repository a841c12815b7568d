import pytest

from librarian.note import parse_note
from librarian.privacy import Privacy
from state.config.settings import read_config
from state.errors import UsageError


@pytest.mark.parametrize(
    ("rule", "name", "text", "hidden"),
    [
        ("journal", "Journal/2026/a.md", "", True),
        ("journal/", "inbox:old/journal/a.md", "", True),
        ("/journal", "journal/a.md", "", True),
        ("work\\pay", "work/pay/a.md", "", True),
        ("work/pay", "work/pay.md", "", True),
        ("in/medical", "inbox:medical/a.md", "", True),
        ("inbox:medical/**", "inbox:medical/a.md", "", True),
        ("*.secret.md", "a/b.secret.md", "", True),
        ("[old]", "[old]/a.md", "", True),
        ("ROOT/lib/日记", "日记/a.md", "", True),
        ("ROOT/lib/日记", "inbox:日记/a.md", "", False),
        ("journal", "journalism/a.md", "My journal.", False),
        ("health", "a.md", "---\ntags: [Health/teeth]\n---\n", True),
        ("#health", "a.md", "---\r\ntags: work, health\r\n---\r\n", True),
        ("#health", "a.md", "Saw the dentist. #health", True),
        ("#私密", "a.md", "今天的事#私密", True),
        ("#health", "a.md", '+++\ntags = ["health"]\n+++\n', True),
        ("#health", "a.md", "---\ntitle: a: b\ntags: [health]\n---\n", True),
        ("#health", "a.md", "---\nprivate: true\n---\n", True),
        ("#health", "health/a.md", "# health\n#healthy https://a.example/b#health", False),
    ],
)
def test_what_a_rule_hides(tmp_path, rule, name, text, hidden):
    privacy = Privacy([rule.replace("ROOT", str(tmp_path))], tmp_path / "lib", tmp_path / "in")
    assert privacy.hides(parse_note(name, text.encode())) is hidden


def test_a_tag_that_yaml_reads_as_a_comment_is_refused(tmp_path):
    (tmp_path / "deskhand.yaml").write_text("notes:\n  private:\n    - #health\n")
    with pytest.raises(UsageError, match="in quotes"):
        read_config(tmp_path / "deskhand.yaml")
