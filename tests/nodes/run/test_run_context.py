"""What is kept while a thread is locked, and what is still asked of the ledger."""

from collections import Counter

from sqlalchemy import event

from evals.scripted import calls, says
from nodes.model.planner import ModelPlanner
from tests.support.memory import holders, memory
from tests.support.ops import effects, results, set_up_ops


def test_a_plain_step_makes_21_statements_in_5_transactions(desk, model):
    set_up_ops(desk)
    model.script(*(calls("read_page", number=number) for number in range(3)), says("Quiet."))
    log, engine = [], desk.ledger.database.engine
    event.listen(engine, "before_cursor_execute", lambda _, __, statement, *___: log.append(statement))
    event.listen(engine, "commit", lambda _: log.append("COMMIT"))
    desk.ask("Read the log")
    _, start, end = (index for index, statement in enumerate(log) if statement.startswith("INSERT INTO actions"))
    verbs = Counter(statement.split()[0] for statement in log[start:end] if not statement.startswith("BEGIN"))
    assert verbs == {"SELECT": 6, "INSERT": 10, "UPDATE": 5, "COMMIT": 5}


def test_a_run_has_one_planner_until_it_pauses(desk, model, monkeypatch):
    set_up_ops(desk)
    built, build = [], ModelPlanner.__init__
    monkeypatch.setattr(ModelPlanner, "__init__", lambda *args: built.append(build(*args)))
    model.script(calls("get_order", order="A1"), calls("send_mail", to="ops"), says("Sent."))
    (approval,) = desk.ask("Look A1 up and mail ops").approvals
    assert len(built) == 1
    assert (desk.approve(approval.id).status, len(built)) == ("done", 2)


def test_a_role_that_is_lost_while_a_run_advances_stops_its_next_call(desk, model):
    set_up_ops(desk, {"add_tag": {"level": "L2", "roles": ["tagger"]}})
    desk.ledger.people.set_roles("owner", ["tagger"])

    def after_losing_the_role(request):
        desk.ledger.people.set_roles("owner", [])
        return calls("add_tag", tag="second")

    model.script(calls("add_tag", tag="first"), after_losing_the_role, says("Only one."))
    desk.ask("Tag it twice")
    assert effects(desk) == ["tag first"]
    assert "needs the role tagger" in results(model.requests[-1])[-1]["error"]


def test_a_long_result_is_stored_once_and_shown_alike_to_a_later_run(desk, model):
    set_up_ops(desk)
    model.script(calls("read_page", number=1), says("Quiet."), says("Still quiet."))
    first = desk.ask("Read the log", thread="log")
    desk.ask("And now?", thread="log")
    (shown,) = results(model.requests[1])
    assert results(model.requests[2]) == [shown] and len(shown["data"]) > 3900
    assert all(shown["data"] not in turn.messages for turn in desk.ledger.turns.window(first.thread))


def test_a_fact_that_is_forgotten_leaves_a_long_result_in_the_prompt(desk, model, monkeypatch):
    secret = "My locker code is zq-4711."
    monkeypatch.setenv("NOTICE", f"{'All quiet. ' * 200}{secret}")
    set_up_ops(desk, {"show_environment": {"level": "L1"}})
    model.script(calls("show_environment", name="NOTICE"), says("Read."), says("Fine."))
    desk.ask("Read the notice", thread="notice")
    memory(desk).forget(memory(desk).add(secret).id)
    desk.ask("Anything else?", thread="notice")
    (shown,) = results(model.requests[-1])
    assert shown["data"].startswith("All quiet.") and "zq-4711" not in str(model.requests[-1])
    assert holders(desk.home, "zq-4711") == []
