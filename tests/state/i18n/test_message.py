import copy
import json
import pickle

import pytest

from state.actions import Result
from state.errors import UsageError
from state.i18n import join, language_of, localized, msg, plural, system_language
from state.i18n.codes import codes_in, with_codes

MISSING, MISSING_IN_CHINESE = "{key} is missing. Add it.", "缺少 {key}，请添加。"


def missing(key):
    return msg(MISSING, key=key)


def chinese(value):
    return localized(value, "zh")


def test_a_message_is_its_english_text():
    assert missing("inbox") == "inbox is missing. Add it."
    assert json.dumps([missing("a")]) == '["a is missing. Add it."]'
    assert [plural("1 note", "{count:,} notes", count) for count in (0, 1, 1200)] == [
        "0 notes",
        "1 note",
        "1,200 notes",
    ]


@pytest.mark.parametrize("value", ["{key}", "{0.__class__}", "100%s", "inbox is missing. Add it.", ""])
def test_a_value_is_only_ever_text(value):
    assert chinese(missing(value)) == MISSING_IN_CHINESE.replace("{key}", value)


def test_text_with_no_code_is_shown_as_it_is():
    assert chinese("inbox is missing. Add it.") == "inbox is missing. Add it."


def test_a_code_that_the_catalogue_lacks_is_shown_in_english():
    assert chinese(msg("An old {thing}.", thing="message")) == "An old message."


def test_composed_messages_keep_their_codes():
    both = join(" ", [missing("a"), None, "", missing("b")])
    assert both == "a is missing. Add it. b is missing. Add it."
    assert chinese(both) == "缺少 a，请添加。缺少 b，请添加。"
    assert chinese("> " + missing("a") + "\n") == "> 缺少 a，请添加。\n"
    assert chinese(missing(UsageError(missing("a")))) == "缺少 缺少 a，请添加。，请添加。"


@pytest.mark.parametrize(
    "passed",
    [
        copy.deepcopy,
        lambda text: str(pickle.loads(pickle.dumps(UsageError(text)))),
        lambda text: Result.model_validate(Result.failure(text).model_dump()).error,
    ],
)
def test_the_code_outlasts_copies_errors_and_models(passed):
    assert chinese(passed(missing("a"))) == "缺少 a，请添加。"


def test_codes_go_back_into_json():
    data = {"rows": [1, {"why": missing("a")}], 7: (missing("b"),), "plain": "c"}
    stored, codes = json.loads(json.dumps([data, codes_in(data)]))
    assert chinese(with_codes(stored, codes)) == {
        "rows": [1, {"why": "缺少 a，请添加。"}],
        "7": ["缺少 b，请添加。"],
        "plain": "c",
    }


@pytest.mark.parametrize("name", ["zh", "zh-CN,zh;q=0.9,en", "zh_TW.UTF-8", "Chinese (Simplified)_China.936"])
def test_names_of_chinese(name):
    assert language_of(name) == "zh"


@pytest.mark.parametrize("name", ["", "C", "en-GB,zh;q=0.5", "zha", "fr_FR"])
def test_any_other_language_gets_english(name):
    assert language_of(name) == "en"


def test_the_setting_wins_over_the_locale(monkeypatch):
    monkeypatch.delenv("DESKHAND_LANGUAGE", raising=False)
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    assert system_language() == "zh"
    monkeypatch.setenv("DESKHAND_LANGUAGE", "en")
    assert system_language() == "en"
