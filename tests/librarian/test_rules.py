"""A rule in library.yaml that would not be followed is an error."""

import pytest

from librarian.rules import RULES_FILE, read_rules
from state.errors import UsageError
from tests.support.desk import write_files


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        (RULES_FILE, "ignored: [a]", "ignored is not a known key. Did you mean ignore?"),
        (RULES_FILE, "忽略: [a]", "忽略 is not a known key"),
        (RULES_FILE, "rules:\n  ignore: [a]", "rules is not a known key"),
        (RULES_FILE, "ignore:\n  never_file_in: [a]", "never_file_in is not a known key under ignore. Did you mean"),
        (RULES_FILE, "ignore:\n  - path: a", "path is not a known key under ignore"),
        (RULES_FILE, "ignore: [a]\nignore: [b]", "ignore is there twice"),
        (".deskhand/library.yml", "ignore: [a]", "library.yml is not read"),
        ("library.yaml", "ignore: [a]", "library.yaml is not read"),
    ],
)
def test_a_mistake_is_named(tmp_path, name, text, error):
    write_files(tmp_path, {name: text})
    with pytest.raises(UsageError) as raised:
        read_rules(tmp_path)
    assert error in str(raised.value)


def test_another_file_of_that_name_is_no_mistake(tmp_path):
    write_files(tmp_path, {"library.yaml": "books: [Emma]", RULES_FILE: "ignore: [a]"})
    assert read_rules(tmp_path).ignore == ["a"]


def test_a_folder_is_named_as_it_is_written(tmp_path):
    write_files(tmp_path, {RULES_FILE: "ignore: [010, 1.10, no, 2024-05-01, 2024]\nnever_file_into:"})
    assert read_rules(tmp_path).ignore == ["010", "1.10", "no", "2024-05-01", "2024"]


def test_each_command_says_so_even_with_an_empty_inbox(desk):
    desk.configure(f"notes: {{inbox: '{desk.inbox}', library: '{desk.library}'}}")
    write_files(desk.library, {RULES_FILE: "ignored: [a]"})
    for command in (["organize"], ["tidy"], ["init", "--library", desk.library]):
        assert "Did you mean ignore?" in desk.command(*command, code=2)
    checks = desk.command("doctor", "--json", code=1)["checks"]
    assert [each["id"] for each in checks if "Did you mean ignore?" in each["message"]] == ["library"]
