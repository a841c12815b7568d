"""Builds what the customer and the model say, for a task's gold actions or a recorded episode."""

from dataclasses import dataclass, field

from evals.retail.data import Call, Episode, Records, Task


@dataclass
class Exchange:
    """A message from the customer, the model's turns of calls, and its answer."""

    said: str
    turns: list[list[Call]] = field(default_factory=list)
    answer: str = "That is all."


def recorded_script(episode: Episode) -> list[Exchange]:
    """Results are not replayed: they come from the shop. An opening greeting and a last goodbye start no run."""
    exchanges: list[Exchange] = []
    for message in episode.messages:
        if message.role == "user":
            exchanges.append(Exchange(message.content or "…"))
        elif message.role == "assistant" and exchanges:
            if message.tool_calls:
                exchanges[-1].turns.append(message.tool_calls)
            elif message.content:
                exchanges[-1].answer = message.content
    return exchanges[:-1] if exchanges and episode.messages[-1].role == "user" else exchanges


def gold_script(task: Task, records: Records) -> list[Exchange]:
    """Gold actions skip reads that a conversation needs, so those are made before each write."""
    writes = records.writing_tools
    calls: list[Call] = []
    for action in task.gold_actions:
        if action.name in writes:
            calls += [read for read in _reads_before(action, task.user_id, records) if read not in calls]
        calls.append(action)
    return [Exchange(" ".join(filter(None, (task.knows, task.request))), [[call] for call in calls])]


def _reads_before(write: Call, user: str, records: Records) -> list[Call]:
    """The profile, the order if the profile lists it, and the products of the order's items that are to be replaced."""
    reads = [Call(name="get_user_details", arguments={"user_id": user})]
    order = write.arguments.get("order_id", "")
    if order in records.users[user]["orders"]:
        reads.append(Call(name="get_order_details", arguments={"order_id": order}))
        replaced = write.arguments.get("item_ids", []) if "new_item_ids" in write.arguments else []
        products = (item["product_id"] for item in records.orders[order]["items"] if item["item_id"] in replaced)
        reads += [Call(name="get_product_details", arguments={"product_id": each}) for each in dict.fromkeys(products)]
    return reads
