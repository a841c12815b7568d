"""Find the reasoning and the calls that a model wrote into its text."""

import re
from collections.abc import Sequence
from itertools import islice

from provider.messages import Json, ToolSpec
from provider.replies.repair_calls import find_tool, repaired_json

THINK_START = re.compile(r"\s*<(?:think|thought)>")
THINK_END = re.compile(r"(?<!`)</(?:think|thought)>")
CALL_TAG = re.compile(r"<tool_call>|<function=")
_TAG_ON_ITS_LINE = re.compile(rf"^ *(?:{CALL_TAG.pattern})", re.MULTILINE)
_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
_TAGGED = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)|(<function=.*?(?:</function>|\Z))", re.DOTALL)
_FUNCTION = re.compile(r"<function=([^>]+)>(.*)</function>", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=([^>]+)>\n?(.*?)\n?</parameter>", re.DOTALL)
_ACTION = re.compile(
    r"""(?:```\w*\s*|(?<!`))(?P<json>(?:\[\s*)?\{\s*["']?(?:name|tool|arguments)["']?\s*:)""",
)
_NAME = re.compile(r"""["']?(?:name|tool)["']?\s*:\s*["']([^"']+)""")
_ARGUMENTS = re.compile(r"""["']?(?:arguments|parameters|args)["']?\s*:""")
_MOST_CANDIDATES = 20  # A model stuck in a loop can write thousands.
_BRACKET = re.compile(r""""(?:[^"\\]|\\.)*+"|([{\[])|([}\]])""", re.DOTALL)


def split_reasoning(content: str) -> tuple[str, str]:
    """Reasoning and the rest. The opening tag may be missing, because some templates put it in the prompt."""
    if _is_json_object(content):  # A tag in one of its strings is text.
        return "", content.strip()
    start, end = THINK_START.match(content), THINK_END.search(content)
    begin = start.end() if start else 0
    if end:
        return content[begin : end.start()].strip(), content[end.end() :].strip()
    return (content[begin:].strip(), "") if start else ("", content.strip())


def _is_json_object(content: str) -> bool:
    text = content.strip()
    return text.startswith("{") and text.endswith("}") and not _split_value(text)[1]


def text_tool_calls(text: str, tools: Sequence[ToolSpec], text_mode: bool) -> tuple[str, list[Json]]:
    """The words before the calls, and each call as {name, arguments}. Raises ValueError for a broken one."""
    prose = _CODE.sub(lambda code: " " * len(code[0]), text)  # A tag quoted as code is not a call.
    # Nor is one in the middle of a sentence or of a JSON string.
    closes_reply = text.endswith(("</tool_call>", "</function>"))
    if tag := (CALL_TAG if closes_reply else _TAG_ON_ITS_LINE).search(prose):
        blocks = [match[1] or match[2] or "" for match in _TAGGED.finditer(text, tag.start())]
        return text[: tag.start()].strip(), [call for block in blocks for call in _in_block(block.strip())]
    # With function calling, JSON is a call only if it is the whole reply: amid words it is an example.
    for action in islice(_ACTION.finditer(text), _MOST_CANDIDATES):
        if action.start() and not text_mode:
            break
        body, rest = _split_value(text[action.start("json") :])
        name = _NAME.search(body)
        meant = name and (find_tool(name[1], tools) or (_ARGUMENTS.search(body) and (tools or text_mode)))
        if meant and (text_mode or not rest.strip("` \r\n")):
            return text[: action.start()].strip(), _in_block(body)
    return text, []


def _split_value(text: str) -> tuple[str, str]:
    depth = 0
    for token in _BRACKET.finditer(text):
        depth += bool(token[1]) - bool(token[2])
        if not depth:
            return text[: token.end()], text[token.end() :]
    return text.rstrip("` \r\n"), ""


def _in_block(block: str) -> list[Json]:
    if function := _FUNCTION.fullmatch(block):
        name, inside = function.groups()
        parameters = _PARAMETER.findall(inside)
        if parameters and len(parameters) != inside.count("<parameter="):
            raise ValueError("a parameter is not closed")
        return [{"name": name, "arguments": dict(parameters) or inside}]
    value = repaired_json(block)
    return [_as_call(item) for item in (value if isinstance(value, list) and value else [value])]


def _as_call(value: object) -> Json:
    if not isinstance(value, dict):
        raise ValueError("it is not a JSON object")
    name = value.pop("name", None) or value.pop("tool", None)
    nested = [value[key] for key in ("arguments", "parameters", "args") if key in value]
    return {"name": name, "arguments": nested[0] if nested else value}
