"""Evaluates a desk's CEL expressions. CEL cannot loop for ever or reach anything outside its variables."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any

from state.errors import DeskhandError
from state.i18n import msg

if TYPE_CHECKING:
    from cel import Program


class ExpressionError(DeskhandError):
    """A CEL expression cannot be compiled or evaluated."""


@cache
def compiled(expression: str) -> "Program":
    import cel

    try:
        return cel.compile(expression)
    except ValueError as error:
        raise ExpressionError(msg("this is not a CEL expression: {cause}", cause=str(error).splitlines()[0])) from error


def value_of(expression: str, variables: Mapping[str, Any]) -> Any:
    try:
        return compiled(expression).execute({**variables, "sum": _sum})
    except KeyError as error:
        raise ExpressionError(msg("there is no field {error}", error=error)) from error
    except (TypeError, ValueError, RuntimeError, ArithmeticError, LookupError) as error:
        raise ExpressionError(str(error).split(". ")[0]) from error


def values_of(expressions: Mapping[str, str], variables: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value_of(expression, variables) for name, expression in expressions.items()}


def holds(condition: str, variables: Mapping[str, Any]) -> bool:
    if not isinstance(result := value_of(condition, variables), bool):
        raise ExpressionError(msg("it is neither true nor false"))
    return result


def _sum(numbers: list[Any]) -> float:
    """CEL cannot add a whole number to a fraction, and binary fractions would misjudge money at a limit."""
    total = sum(map(Decimal, map(str, numbers)), Decimal())
    if not total.is_finite():
        raise ValueError("a number is not finite")
    return float(total)
