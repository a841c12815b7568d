"""The `calculator` tool. It works in decimals, so that 0.1 + 0.2 is 0.3."""

import ast
import decimal
import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from pydantic import Field

from state.actions import Result
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import Args, Attempt, TypedTool

# The bounds on digits and exponent are what keep every operation quick.
_WORKING = decimal.Context(prec=100, Emax=999, Emin=-999, rounding=decimal.ROUND_HALF_UP)
_WORKING.traps[decimal.Underflow] = True
_SHOWN_IF_INEXACT = decimal.Context(prec=28)
_SIGNS = {"×": "*", "÷": "/", "−": "-", "^": "**"}
_FULL_WIDTH = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_PI = "3.141592653589793238462643383279502884197169399375105820974944592307816406286208998628034825342117067982"


def _floor(number: Decimal) -> Decimal:
    return number.to_integral_value(decimal.ROUND_FLOOR)


def _round(number: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places))


# There is no % operator: a percentage, as in 200 * 15% + 3, would be read as a remainder with no error.
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: lambda left, right: _floor(left / right),
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "round": _round,
    "floor": _floor,
    "ceil": lambda number: -_floor(-number),
    "mod": lambda left, right: (left % right + right) % right,
    "abs": abs,
    "min": min,
    "max": max,
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "log10": Decimal.log10,
}
_GRAMMAR = msg("numbers, + - * / // ** ( ), pi, {functions}", functions=", ".join(_FUNCTIONS))


class CalculatorArgs(Args):
    """The arguments of `calculator`."""

    expression: str = Field(max_length=2000, description=msg("Such as round(19.99 * 3 * 0.85, 2)."))


class Calculator(TypedTool[CalculatorArgs]):
    """Evaluates an arithmetic expression."""

    name = "calculator"
    description = f"Work out arithmetic in exact decimals. Takes {_GRAMMAR}."
    args = CalculatorArgs
    idempotent = True

    def run(self, change: Any, attempt: Attempt) -> Result:
        value = calculate(change["expression"])
        return Result(data={"result": value}, summary=f"{value} = {change['expression']}")


def calculate(expression: str) -> str:
    from simpleeval import InvalidExpression

    text = " ".join(expression.translate(str.maketrans(_FULL_WIDTH)).translate(str.maketrans(_SIGNS)).split())
    try:
        with decimal.localcontext(_WORKING) as context:
            value = +_evaluate(text)
            if not value.is_finite():
                raise decimal.InvalidOperation
            shown = _SHOWN_IF_INEXACT.plus(value) if context.flags[decimal.Inexact] else value
    except (decimal.Overflow, decimal.Underflow):
        raise DeskhandError(msg("A number is out of range: the calculator goes from 1e-999 to 1e999.")) from None
    except ZeroDivisionError:
        raise DeskhandError(msg("It divides by zero.")) from None
    except decimal.InvalidOperation:
        raise DeskhandError(msg("It has no value as a real number.")) from None
    except (InvalidExpression, SyntaxError, TypeError, ValueError, RecursionError, MemoryError):
        raise DeskhandError(
            msg("Use only {grammar}. Write 15% as 0.15, and 1,000 as 1000.", grammar=_GRAMMAR)
        ) from None
    return f"{shown:f}" if -30 < shown.adjusted() <= len(shown.as_tuple().digits) + 20 else str(shown)


def _evaluate(text: str) -> Decimal:
    from simpleeval import SimpleEval

    def number(node: ast.Constant) -> Decimal:
        if type(node.value) not in (int, float):
            raise TypeError
        return Decimal(text.encode()[node.col_offset : node.end_col_offset].decode())  # As written, never a float.

    def name(node: ast.Name) -> Decimal:
        if node.id != "pi":
            raise TypeError
        return +Decimal(_PI)

    evaluator = SimpleEval(operators=_OPERATORS, functions=_FUNCTIONS)
    evaluator.nodes = {kind: evaluator.nodes[kind] for kind in (ast.BinOp, ast.UnaryOp, ast.Call)}
    evaluator.nodes |= {ast.Constant: number, ast.Name: name}
    value: Decimal = evaluator.eval(text, ast.parse(text, mode="eval").body)
    return value
