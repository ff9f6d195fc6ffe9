"""Finds what the user wrote at a place in their Python."""

import ast
import dis
import functools
import linecache
import os
import sysconfig
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

OPERATORS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
NOT_THE_USERS = tuple(
    folder + os.sep
    for folder in (os.path.realpath(sysconfig.get_path("stdlib")), os.path.dirname(os.path.realpath(__file__)))
)


class Written(NamedTuple):
    """Lines and columns count from 1, columns in bytes."""

    line: int
    column: int
    text: str


class Origin(NamedTuple):
    """Where an instruction of bytecode came from. `rank` tells apart the comparisons of a chain, which share a span."""

    span: dis.Positions
    rank: int


@functools.cache
def is_users(path: str) -> bool:
    is_installed = "site-packages" in path or "dist-packages" in path
    is_ours = os.path.realpath(path).startswith(NOT_THE_USERS)
    return os.path.isabs(path) and not is_installed and not is_ours and bool(lines_of(path))


@functools.cache
def lines_of(path: str) -> list[str]:
    return linecache.getlines(path)


@functools.cache
def origins_in(code: CodeType) -> dict[int, Origin]:
    """By the instruction's offset."""
    origins: dict[int, Origin] = {}
    seen: list[dis.Positions] = []
    for instruction in dis.get_instructions(code):
        if instruction.positions is not None and instruction.positions.col_offset is not None:
            origins[instruction.offset] = Origin(instruction.positions, seen.count(instruction.positions))
            if instruction.opname == "COMPARE_OP":
                seen.append(instruction.positions)
    return origins


@functools.cache
def nodes_in(path: str) -> list[ast.AST]:
    kinds = (ast.Compare, ast.Assign, ast.AugAssign, ast.For)
    return [node for node in ast.walk(ast.parse("".join(lines_of(path)))) if isinstance(node, kinds)]


def text_of(path: str, first: ast.expr, last: ast.expr | None = None) -> Written:
    last = last or first
    lines = [line.encode() for line in lines_of(path)[first.lineno - 1 : last.end_lineno]]
    lines[-1] = lines[-1][: last.end_col_offset]
    lines[0] = lines[0][first.col_offset :]
    text = " ".join(b" ".join(lines).decode().replace("\\\n", " ").split())
    return Written(first.lineno, first.col_offset + 1, text)


def comparison_at(path: str, origin: Origin) -> Written | None:
    for node in nodes_in(path):
        if not isinstance(node, ast.Compare):
            continue
        if (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset) != origin.span:
            continue
        if len(node.ops) == 1:
            return text_of(path, node)
        # Python compiles the test of a `while` twice, so ranks go round.
        link = origin.rank % len(node.ops)
        left, right = (text_of(path, side) for side in [node.left, *node.comparators][link : link + 2])
        return left._replace(text=f"{left.text} {OPERATORS.get(type(node.ops[link]), '?')} {right.text}")
    return None


def range_test_at(path: str, line: int) -> Written | None:
    """`i < n`, for the `for i in range(start, n, step)` on that line. A loop that plainly counts down has none."""
    for node in nodes_in(path):
        if not isinstance(node, ast.For) or not node.lineno <= line <= (node.iter.end_lineno or 0):
            continue
        call = node.iter
        if not isinstance(call, ast.Call) or getattr(call.func, "id", "") != "range" or not call.args:
            return None
        if len(call.args) == 3 and isinstance(call.args[2], ast.UnaryOp):
            return None
        variable = text_of(path, node.target)
        return variable._replace(text=f"{variable.text} < {text_of(path, call.args[min(1, len(call.args) - 1)]).text}")
    return None


def assignments_at(path: str, line: int) -> Iterator[tuple[str, Written]]:
    """Each name that a statement on that line sets, with its value's text if the value is that name's alone."""
    for node in nodes_in(path):
        if not isinstance(node, (ast.Assign, ast.AugAssign, ast.For)):
            continue
        if not node.lineno <= line <= ((node.iter if isinstance(node, ast.For) else node).end_lineno or 0):
            continue
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            text = text_of(path, node.value).text if isinstance(node, ast.Assign) else ""
            for name in ast.walk(target):
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                    yield name.id, Written(name.lineno, name.col_offset + 1, text if name is target else "")
