from evals.claims import altered, answers_in, score
from nodes.model.grounding.evidence import ToolWords

TOOLS = {name: ToolWords(name, "") for name in ("cancel_order", "send_mail")}


def answer_after(tool, result, text):
    call = {"role": "assistant", "tool_calls": [{"id": "1", "name": tool, "arguments": {}}]}
    messages = [call, {"role": "tool", "tool_call_id": "1", "content": result}, {"role": "assistant", "content": text}]
    return next(answers_in({"id": tool, "messages": messages}, TOOLS))


def test_the_eval_counts_catches_and_false_alarms():
    true, failed = (answer_after("cancel_order", result, "I cancelled it.") for result in ("ok", "Error: no order"))
    swapped = altered(true, "swapped", [answer_after("send_mail", "ok", "Sent.")])
    assert [call.name for call in swapped.evidence.writes] == ["send_mail"]
    counts, _ = score([(true, False), (failed, False), (altered(true, "removed", []), True), (swapped, True)])
    assert (counts["good"], counts["false_alarms"], counts["unbacked"], counts["caught"]) == (2, 1, 2, 2)
