"""Reading YAML 1.2, and editing a file without losing what its owner wrote."""

import random

import pytest

from state.config.edit import editing_config
from state.errors import UsageError
from state.yaml_files.edit import edited
from state.yaml_files.load import load, read_yaml

CONFIG = """\
# 我的设置
notes:
    inbox:   '/旧/😀'  # 收件箱
    private: ["#health"]

# The model.
endpoint: {model: small,  # Cheap.
  api_key: "${KEY}"}
desks:
  ops: &ops
    instructions: |
      # Not a comment.
  other: *ops
# The end.
"""


def test_types_are_those_of_version_1_2():
    written = "[no, on, 12:30, =, 010, 0o10, 0x10, 1_000, 1e3, -.5, true, ~, '1', http://a.test/?b]"
    assert load(written) == [
        "no",
        "on",
        "12:30",
        "=",
        10,
        8,
        16,
        1000,
        1000.0,
        -0.5,
        True,
        None,
        "1",
        "http://a.test/?b",
    ]
    assert load("a: &x {b: 1}\nc: {<<: *x, d:}\ne: &x 2\nf: *x") == {
        "a": {"b": 1},
        "c": {"b": 1, "d": None},
        "e": 2,
        "f": 2,
    }


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (b"a: 1\nb: 2024-13-01", "line 2.*month"),
        (b"a: 1\na: 2", "line 2.*a is there twice"),
        (b"a: [", "not valid YAML"),
        ("a: 茶".encode("gbk"), "not UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, error):
    (path := tmp_path / "a.yaml").write_bytes(content)
    with pytest.raises(UsageError, match=error):
        read_yaml(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_edit_rewrites_only_what_changed_and_keeps_every_comment(tmp_path, encoding):
    (path := tmp_path / "a.yaml").write_text(CONFIG, encoding, newline="\r\n")
    with editing_config(path) as config:
        config["notes"] |= {"inbox": "/新", "library": "1e3"}
        del config["endpoint"]["api_key"]
        config["desks"]["new"] = {"roles": ["owner"]}
    assert path.read_text("utf-8") == (
        CONFIG.replace("  '/旧/😀'", "/新")
        .replace('"]\n', "\"]\n    library: '1e3'\n")
        .replace('endpoint: {model: small,  # Cheap.\n  api_key: "${KEY}"}', "# Cheap.\nendpoint:\n  model: small")
        .replace("*ops\n", "*ops\n  new: {roles: [owner]}\n")
    )


@pytest.mark.parametrize(
    "text", ["", "# Mine.", "---\n# Mine.\n", '{"a": 1}  # Mine.', "# Mine.\na:\n...\n", "a:  # Mine."]
)
def test_a_file_of_any_shape_takes_an_entry(text):
    changed = edited(text, {"a": {"b": 2}})
    assert load(changed) == {"a": {"b": 2}} and ("# Mine." in changed) == bool(text)


def test_the_comment_beside_a_block_outlasts_its_text():
    assert edited("a: >-  # Mine.\n  # Text.\nb: 1\n", {"a": "new", "b": 1}) == "a: new  # Mine.\nb: 1\n"


def test_an_edit_that_would_break_an_alias_is_refused(tmp_path):
    (path := tmp_path / "a.yaml").write_text(text := "a: &x 1\nb: *x\n")
    with pytest.raises(UsageError, match="anchors"), editing_config(path) as config:
        config["a"] = 2
    assert path.read_text() == text


def test_any_run_of_edits_is_read_back():
    pick = random.Random(1)
    texts = [
        "",
        "a\n",
        "a\nb",
        "a\n\n",
        " a\nb",
        "# a\n# b",
        "a: b",
        "茶😀",
        "\udcff",
        "no",
        "09",
        "<<",
        "a?",
        "x" * 90,
    ]

    def value(depth):
        kind = pick.randrange(4 if depth else 2)
        if kind < 2:
            return pick.choice([*texts, None, 1.5, 1e30, True])
        parts = [value(depth - 1) for _ in range(pick.randrange(4))]
        return parts if kind == 2 else dict(zip(pick.sample("abcd", 4), parts, strict=False))

    text, config = "# Mine.\n", {}
    for _ in range(300):
        holder = config
        while isinstance(holder.get(key := pick.choice("abcd")), dict) and pick.random() < 0.8:
            holder = holder[key]
        holder[key] = value(3)
        holder.pop(pick.choice("abcdefgh"), None)
        text = edited(text, config)
        assert (load(text) or {}) == config and text.count("# Mine.") == 1
