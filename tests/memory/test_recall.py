"""What a run is told of its user, and how memories from runs are ranked."""

import pytest

from evals.scripted import calls, says
from memory.store import MemoryStore
from tests.support.memory import configure, holders, lines, memory, system_of, texts
from tests.support.ops import set_up_ops


def offered(request):
    return {tool["function"]["name"] for tool in request["tools"]}


@pytest.mark.parametrize(
    ("message", "fact", "word"),
    [
        ("My daughter can't eat nuts, which cake should I bake?", "My daughter can't eat nuts", "daughter"),
        ("记住这个：我对坚果过敏", "我对坚果过敏", "坚果"),
    ],
)
def test_a_fact_said_once_reaches_an_unrelated_goal_until_it_is_forgotten(desk, model, message, fact, word):
    model.script(says("Fine."), says(f"Leek, because of the {word}."))
    desk.ask(message)
    desk.ask("Pick a soup for the family dinner")
    assert system_of(model.requests[-1]).count(fact) == 1
    memory(desk).forget(memory(desk).listing("fact")[0].id)
    assert holders(desk.home, word, "Leek") == []


def test_a_remembered_password_is_sent_only_with_a_goal_that_it_bears_on(desk, model):
    model.always(says("Fine."))
    for goal in ("Remember that my router password is hunter2", "Name a river", "What is my router password?"):
        desk.ask(goal)
    assert ["hunter2" in system_of(request) for request in model.requests[1:]] == [False, True]


def test_facts_come_oldest_first_and_a_chat_s_own_do_not_change_its_prefix(desk, model):
    model.always(says("Fine."))
    desk.ask("I like tea.")
    memory(desk).add("I own a boat")
    desk.ask("I speak Welsh.", thread="a")
    desk.ask("Name a river", thread="a")
    desk.ask("Name a hill")
    first, second, third = map(system_of, model.requests[1:])
    assert first == second
    assert third.startswith(first)
    assert third.index("tea") < third.index("boat") < third.index("Welsh")


def test_beyond_the_budget_the_profile_and_the_most_relevant_facts_are_shown(desk, model):
    configure(desk, memory={"profile_tokens": 30})
    model.always(says("Fine."))
    memory(desk).add("Call me Ada")
    desk.ask("I play the cello in a quartet. I like tea. I own a boat. I speak Welsh.")
    desk.ask("Suggest a long piece of chamber music by Haydn to rehearse with a quartet")
    assert [word in system_of(model.requests[-1]) for word in ("Ada", "cello", "Welsh")] == [True, True, False]


def test_a_denial_replaces_the_fact_and_saying_it_again_brings_it_back(desk, model):
    model.always(says("Fine."))
    desk.ask("Remember that the lift is working.")
    desk.ask("The lift is not working any more, how do I get up?")
    assert texts(memory(desk).listing("fact")) == ["The lift is not working any more"]
    desk.ask("The lift is working again.")
    assert texts(memory(desk).listing("fact")) == ["The lift is working again."]


def test_a_run_that_is_resumed_does_not_deny_a_later_fact(desk, model):
    set_up_ops(desk)
    model.script(calls("send_mail", to="ops"), says("Fine."), says("Fine."))
    waiting = desk.ask("The lift is not working. Tell ops.")
    desk.ask("Remember that the lift is working.")
    desk.approve(waiting.approvals[0].id)
    assert texts(memory(desk).listing("fact")) == ["the lift is working."]


def test_a_fact_that_is_said_again_is_shown_as_the_later(desk, model):
    model.always(says("Fine."))
    for message in ("I prefer green tea.", "I prefer black tea.", "I prefer green tea.", "Name a river"):
        desk.ask(message)
    assert system_of(model.requests[-1]).index("black") < system_of(model.requests[-1]).index("green")


def test_a_fact_proposed_from_an_earlier_message_goes_with_that_message(desk, model):
    model.script(says("Oh."), calls("propose_fact", quote="the lift is broken"), says("Fine."))
    told = desk.ask("The lift is broken, how do I get up?", thread="a")
    desk.ask("Keep it for later", thread="a")
    assert texts(memory(desk).listing("fact")) == ["The lift is broken"]
    memory(desk).forget(f"run-{told.run}")
    assert holders(desk.home, "lift is") == []


def test_a_stated_fact_is_not_archived(desk, model):
    model.script(says("Fine."))
    desk.ask("I am allergic to nuts")
    store = MemoryStore(desk.ledger, "owner")
    store.update(store.where(), at=1e9)
    assert memory(desk).compact().archived == 1
    assert texts(memory(desk).listing("fact")) == ["I am allergic to nuts"]


def test_memory_tools_are_offered_only_when_they_can_find_more(desk, model):
    configure(desk, memory={"profile_tokens": 20})
    model.always(says("Fine."))
    memory(desk).add("Call me Ada")
    desk.ask("Hello", thread="a")
    desk.ask("Name a river", thread="a")
    desk.ask("Name a hill")
    memory(desk).add("I own a narrow boat that is moored at Bath")
    desk.ask("Name a lake")
    extra = [offered(request) & {"search_memory", "read_profile"} for request in model.requests]
    assert extra == [set(), set(), {"search_memory"}, {"search_memory", "read_profile"}]


@pytest.mark.parametrize(
    ("goal", "is_shown"),
    [
        ("Tag the parcel with fragile", False),
        ("Tag the parcel with urgent", True),
        ("Tag the parcel as we did last time", True),
        ("Which tag does the parcel have?", True),
    ],
)
def test_an_earlier_goal_is_not_shown_to_the_same_request_about_something_else(desk, model, goal, is_shown):
    set_up_ops(desk)
    model.script(calls("add_tag", tag="urgent"), says("Fine."), says("Fine."))
    desk.ask("Tag the parcel as urgent")
    desk.ask(goal)
    assert ("add_tag(urgent) done" in system_of(model.requests[-1])) == is_shown


def test_an_earlier_question_is_recalled_only_when_the_past_is_asked_about(desk, model):
    model.always(says("Fine."))
    for goal in ("Where is the blue parcel?", "Where is the red parcel?", "Which parcel did I ask about?"):
        desk.ask(goal)
    assert ["blue" in system_of(request) for request in model.requests] == [False, False, True]


TURNS = [
    ("a", "Ada", "Which instrument do you play?"),
    ("a", "Ben", "The cello, since school."),
    ("b", "Ben", "We went hiking."),
    ("b", "Ada", "Well done, Ben."),
]


@pytest.mark.parametrize("stored_by", ["this version", "0.1.0"])
def test_typed_turns_are_ranked_as_imported_ones(desk, model, cli, stored_by):
    model.always(says("Fine."))
    for thread, who, text in TURNS:
        desk.ask(f"{who}: {text}", thread=thread)
    if stored_by == "0.1.0":
        store = MemoryStore(desk.ledger, "owner")
        store.update(store.where(), session=None, speaker=None, cues=0)
    rows = lines(*({"session": thread, "speaker": who, "text": text} for thread, who, text in TURNS))
    cli("memory", "import", "-", "--user", "bob", stdin=rows)
    for question in ("What instrument does Ben play?", "Where did Ben go hiking today?"):
        typed, imported = (cli("memory", "search", question, "--user", user) for user in ("owner", "bob"))
        assert [(each["text"], each["score"]) for each in typed] == [
            (f"{each['speaker']}: {each['text']}", each["score"]) for each in imported
        ]


def test_a_speaker_s_name_is_forgotten_with_the_text(desk, model):
    model.script(says("Fine."))
    desk.ask("Zephyrine: the ferns need water.")
    memory(desk).forget(memory(desk).add("Zephyrine").id)
    assert holders(desk.home, "zephyrine") == []
    assert "ferns" in memory(desk).search("ferns")[0].text
