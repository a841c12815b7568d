import ast
import re
from functools import cache
from string import Formatter

from scripts.messages import ROOT, calls_in, files_of, read_translations, source_files, updated


@cache
def catalog():
    return updated(read_translations())


def fields(template):
    return sorted((name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None)


def names(template):
    return {name for name, _ in fields(template)}


def test_every_message_has_its_chinese():
    lacking = [each.id for each in catalog() if each.id and not re.search("[^\0-\x7f]", each.string)]
    assert lacking == [], "Run `make messages`, and fill in the empty entries."


def test_the_chinese_has_the_same_values():
    def differs(english, chinese):
        if "{}" in english:
            return fields(english) != fields(chinese)
        return not names(english) <= names(chinese) or not set(fields(chinese)) <= set(fields(english))

    assert [each.id for each in catalog() if each.id and each.string and differs(each.id, each.string)] == []


def test_the_compiled_catalogue_is_current():
    stale = [path.name for path, content in files_of(catalog()).items() if path.read_bytes() != content]
    assert stale == [], "Run `make messages`."


def test_a_template_is_written_in_place_and_shows_every_value():
    """Forgetting searches the English text, so a code must hold nothing else."""
    wrong = []
    for path in source_files():
        for call, templates in calls_in(path) if "i18n" not in path.parts else ():
            given = {each.arg for each in call.keywords}
            if not all(
                isinstance(each, ast.Constant) and names(each.value) - {"count"} == given - {"count"}
                for each in templates
            ):
                wrong.append(f"{path.relative_to(ROOT)}:{call.lineno}")
    assert wrong == []


def test_no_error_is_raised_in_english_alone():
    """Python's own kinds of error report bugs, or are caught and reworded."""
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in source_files() if "evals" not in path.parts}
    nodes = [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]
    ours = {node.name for _, node in nodes if isinstance(node, ast.ClassDef) and node.name.endswith("Error")}
    wrong = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path, node in nodes
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ours and node.args
        if isinstance(node.args[0], ast.Constant | ast.JoinedStr)
    ]
    assert wrong == []
