"""Finding the argument that gives a value, through any helpers that pass it on."""

from __future__ import annotations

import ast
from inspect import Parameter
from typing import NamedTuple

from tain.writeback.rehearsal import Rehearsal
from tain.writeback.script import Function, ScriptVersion
from tain.writeback.trace import MOST_FOLLOWED, Calls
from tain.writeback.values import parameters_of

_BY_POSITION = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


class Argument(NamedTuple):
    """One of a call's arguments. `node` is None if the call leaves it out."""

    script: ScriptVersion
    call: ast.Call
    name: str
    node: ast.expr | None

    @property
    def line(self) -> int:
        """Where it is, or would be."""
        return (self.node or self.call).lineno

    @property
    def keyword(self) -> ast.keyword | None:
        """Its `name=value`, if it is given so."""
        return next((each for each in self.call.keywords if each.value is self.node), None)


def find_argument(rehearsal: Rehearsal, calls: Calls, name: str) -> Argument:
    """The argument of the innermost call; or the caller's, where that is only a parameter that is passed on."""
    runs = rehearsal.trace.runs
    if runs[calls[0]] > MOST_FOLLOWED or runs[calls] > 1:
        check_runs_once(rehearsal, calls)
    while True:
        argument = _argument_of(rehearsal, calls, name)
        if (passed := _passed_on(rehearsal, calls, argument)) is None:
            break
        calls, name = calls[1:], passed
    check_runs_once(rehearsal, calls)
    if argument.node is None and (unpacked := _unpacked(rehearsal, calls, argument)):
        raise argument.script.refusal(unpacked, f"{name} may come from {argument.script.shown(unpacked)}")
    return argument


def check_runs_once(rehearsal: Rehearsal, calls: Calls) -> None:
    """Raise if a change to the innermost call would change several things."""
    if (count := rehearsal.trace.runs[calls[0]]) > 1:
        script, call = rehearsal.call(calls[0])
        where = "in a loop, or in a function that is called for several entities"
        raise script.refusal(call, f"{script.shown(call)} runs {count} times: it is {where}")


def _argument_of(rehearsal: Rehearsal, calls: Calls, name: str) -> Argument:
    script, call = rehearsal.call(calls[0])
    parameters = parameters_of(rehearsal.trace.callees.get(calls[0]))
    if name not in parameters and all(each.kind is not Parameter.VAR_KEYWORD for each in parameters.values()):
        raise script.refusal(call, f"{script.shown(call.func)} takes no argument named {name}")
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    for parameter, node in zip(parameters.values(), call.args, strict=False):
        if isinstance(node, ast.Starred) or parameter.kind not in _BY_POSITION:
            break
        given[parameter.name] = node
    return Argument(script, call, name, given.get(name))


def _unpacked(rehearsal: Rehearsal, calls: Calls, argument: Argument) -> ast.Starred | ast.keyword | None:
    """The `*values` or `**values` that an argument which is not written out may be among."""
    parameter = parameters_of(rehearsal.trace.callees.get(calls[0])).get(argument.name)
    ordered = argument.call.args if parameter and parameter.kind in _BY_POSITION else []
    starred = [node for node in ordered if isinstance(node, ast.Starred)]
    return starred[0] if starred else next((each for each in argument.call.keywords if each.arg is None), None)


def _passed_on(rehearsal: Rehearsal, calls: Calls, argument: Argument) -> str | None:
    """What the caller knows an argument as, if the function takes it for nothing else."""
    function = argument.script.functions.get(argument.call)
    if function is None or len(calls) < 2 or not _is_called(rehearsal, calls, function):
        return None
    signature, node = function.args, argument.node
    if isinstance(node, ast.Name):
        is_parameter = any(each.arg == node.id for each in (*signature.args, *signature.kwonlyargs))
        return node.id if is_parameter and _uses(function, node.id) == 1 else None
    unpacked = None if node else _unpacked(rehearsal, calls, argument)
    if isinstance(unpacked, ast.keyword) and signature.kwarg and ast.unparse(unpacked.value) == signature.kwarg.arg:
        return argument.name if _uses(function, signature.kwarg.arg) == 1 else None
    return None


def _is_called(rehearsal: Rehearsal, calls: Calls, function: Function) -> bool:
    """Whether the next call out is the function's own, and not that of a `map` or a decorator."""
    callee = rehearsal.trace.callees.get(calls[1])
    name = "__init__" if isinstance(callee, type) else getattr(callee, "__name__", None)
    return name == getattr(function, "name", "<lambda>")


def _uses(function: Function, name: str) -> int:
    return sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(function))
