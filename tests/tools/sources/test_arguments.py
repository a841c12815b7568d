import pytest

from state.errors import UsageError
from tools.contract import InvalidCallError
from tools.sources.arguments import ArgumentReader
from tools.sources.json_refs import inline_refs

NODE = {"type": "object", "properties": {"name": {"type": "string"}, "next": {"$ref": "#/$defs/Node"}}}
READER = ArgumentReader(
    inline_refs(
        {
            "$defs": {"Node": NODE},
            "properties": {
                "limit": {"type": "integer", "default": 10},
                "price": {"type": "number", "minimum": 0, "exclusiveMinimum": True},
                "code": {"type": "string", "pattern": r"^\p{N}+$"},
                "either": {"anyOf": [{"type": "integer"}, {"type": "string"}]},
                "maybe": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
                "ids": {"type": "array", "items": {"type": "integer"}},
                "node": {"allOf": [{"$ref": "#/$defs/Node"}, {"properties": {"size": {"type": "integer"}}}]},
                "free": {"type": "object"},
            },
        }
    )
)


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ({}, {}),
        ({"limit": "8", "price": "1.5", "maybe": "3"}, {"limit": 8, "price": 1.5, "maybe": 3}),
        ({"limit": 8.0, "code": 12}, {"limit": 8, "code": "12"}),
        ({"code": "007", "either": "8"}, {"code": "007", "either": "8"}),
        ({"limit": None, "maybe": None}, {"maybe": None}),
        ({"ids": '[1, "2"]'}, {"ids": [1, 2]}),
        ({"node": {"size": "1", "next": {"name": "b"}}}, {"node": {"size": 1, "next": {"name": "b"}}}),
        ({"free": {"any": "1"}}, {"free": {"any": "1"}}),
    ],
)
def test_slips_are_repaired_and_no_default_is_added(given, read):
    assert repr(READER.read("find", given)) == repr(read)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"limt": 1}, "limt is not a known parameter. Did you mean limit?"),
        ({"node": {"nmae": "a"}}, "node.nmae is not a known parameter"),
        ({"limit": "8.5"}, "limit: '8.5' is not of type 'integer'"),
        ({"limit": True}, "limit: True is not of type 'integer'"),
        ({"price": "NaN"}, "price: 'NaN' is not of type 'number'"),
        ({"code": "\ud800"}, "valid Unicode"),
        ({"price": 0}, "price: 0 is less than or equal to"),
    ],
)
def test_the_rest_is_refused_by_name(given, message):
    with pytest.raises(InvalidCallError) as refusal:
        READER.read("find", given)
    assert message in str(refusal.value)


def test_references_stay_in_the_document_and_in_bounds():
    with pytest.raises(UsageError, match="outside the document"):
        inline_refs({"properties": {"a": {"$ref": "other.json#/A"}}})
    doubling = {str(n): {"properties": {key: {"$ref": f"#/$defs/{n + 1}"} for key in "ab"}} for n in range(40)}
    with pytest.raises(UsageError, match="too many"):
        inline_refs({"$ref": "#/$defs/0", "$defs": doubling | {"40": {}}})
