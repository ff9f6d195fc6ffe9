"""Watches Numba lower each function, and notes the user's own comparisons, variables and arrays in the IR.

Numba's IR has lines but no columns, and it adds comparisons of its own on the user's lines. So each instruction that
stands for something the user wrote gets a column that no source has, and the notes say what is there.
"""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import gridlens_source as source
from llvmlite import ir as llvm
from numba.cuda import cudaimpl, debuginfo, lowering, types
from numba.cuda.core import bytecode, interpreter
from numba.cuda.np import numpy_support

Json = dict[str, Any]

FIRST_MARK = 20_000  # LLVM keeps 16 bits of a column.

notes: Json = {"files": [], "comparisons": [], "assignments": [], "variables": []}
marks: dict[tuple[str, str, source.Written], int] = {}
numbers = itertools.count()
lowerings: list[Any] = []  # A device function is lowered in the middle of its caller.


def wraps(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replaces a function of Numba's by one that is given the original first."""

    def install(replacement: Callable[..., Any]) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            return replacement(original, *arguments, **keywords)

        setattr(owner, name, wrapper)

    return install


def described(numba_type: Any) -> Json:
    try:
        dtype = numpy_support.as_dtype(numba_type)
    except Exception:  # noqa: BLE001
        return {"name": str(numba_type), "size": 1, "fields": []}
    if dtype.kind == "c":
        half = dtype.itemsize // 2
        fields = [("real", 0, "f", half), ("imag", half, "f", half)]
    elif dtype.fields:
        fields = [(name, place[1], place[0].kind, place[0].itemsize) for name, place in dtype.fields.items()]
    else:
        fields = [("", 0, dtype.kind, dtype.itemsize)]
    keys = ("name", "offset", "kind", "size")
    name = "record" if dtype.fields else dtype.name
    return {"name": name, "size": dtype.itemsize, "fields": [dict(zip(keys, field)) for field in fields]}


def add_variable(name: str, numba_type: Any, sides: tuple[int, ...] = ()) -> str:
    symbol = f"gridlens_{next(numbers)}"
    notes["variables"].append({"symbol": symbol, "name": name, "type": described(numba_type), "sides": sides})
    return symbol


def locate(lower: Any, line: int, column: int) -> Any:
    scope = lower.debuginfo.subprograms[-1]
    return lower.module.add_debug_info("DILocation", {"line": line, "column": column, "scope": scope})


def mark(lower: Any, instruction: Any, kind: str, written: source.Written) -> None:
    key = (kind, lower.loc.filename, written)
    if key not in marks:
        marks[key] = FIRST_MARK + len(marks)
        notes[kind].append({"file": lower.loc.filename, "mark": marks[key], **written._asdict()})
    instruction.set_metadata("dbg", locate(lower, written.line, marks[key]))


def is_on_users_line(lower: Any) -> bool:
    has_lines = bool(getattr(lower.debuginfo, "subprograms", None))
    return has_lines and lower.loc.filename == lower.debuginfo.filepath and source.is_users(lower.loc.filename)


@wraps(interpreter.Interpreter, "_dispatch")
def keep_origin(original: Any, self: Any, instruction: Any, keywords: Any) -> Any:
    origins = source.origins_in(self.bytecode.func_id.code)
    self.loc.gridlens_origin = origins.get(instruction.offset - bytecode._FIXED_OFFSET)
    return original(self, instruction, keywords)


@wraps(debuginfo.DIBuilder, "_di_file")
def name_file_in_full(_original: Any, self: Any) -> Any:
    if source.is_users(self.filepath) and self.filepath not in notes["files"]:
        notes["files"].append(self.filepath)
    return self.module.add_debug_info("DIFile", {"directory": "", "filename": self.filepath})


@wraps(debuginfo.DIBuilder, "mark_subprogram")
def name_function_plainly(original: Any, self: Any, function: Any, qualname: str, *rest: Any, **keywords: Any) -> Any:
    return original(self, function, qualname.rpartition(".")[2], *rest, **keywords)


@wraps(lowering.CUDALower, "lower_inst")
def note_assignment(original: Any, self: Any, statement: Any) -> None:
    block, earlier = self.builder.block, len(self.builder.block.instructions)
    lowerings.append(self)
    try:
        original(self, statement)
    finally:
        lowerings.pop()
    if not is_on_users_line(self):
        return
    origin = getattr(self.loc, "gridlens_origin", None)
    if origin is not None and origin.span.lineno == self.loc.line:
        plain, exact = locate(self, self.loc.line, 1), locate(self, self.loc.line, origin.span.col_offset + 1)
        for instruction in block.instructions[earlier:]:
            if instruction.metadata.get("dbg") is plain:
                instruction.set_metadata("dbg", exact)
    if type(statement).__name__ == "Assign":
        record_integer(self, statement)


def record_integer(lower: Any, statement: Any) -> None:
    """Copies the value to a variable of its own, since Numba keeps most of the user's in no memory at all."""
    name, numba_type = statement.target.unversioned_name, lower.typeof(statement.target.name)
    is_version_of_itself = type(statement.value).__name__ == "Var" and statement.value.unversioned_name == name
    if not isinstance(numba_type, types.Integer) or is_version_of_itself:
        return
    written = dict(source.assignments_at(lower.loc.filename, lower.loc.line)).get(name)
    if written is not None:
        value = lower.loadvar(statement.target.name)
        with lower.builder.goto_entry_block():
            lower.builder.position_at_start(lower.builder.block)
            place = lower.builder.alloca(value.type, name=add_variable(name, numba_type))
        mark(lower, lower.builder.store(value, place), "assignments", written)


@wraps(lowering.CUDALower, "lower_binop")
def note_comparison(original: Any, self: Any, result_type: Any, expression: Any, operator: Any) -> Any:
    result = original(self, result_type, expression, operator)
    origin = getattr(expression.loc, "gridlens_origin", None)
    written = source.comparison_at(self.loc.filename, origin) if origin and is_on_users_line(self) else None
    # Between signed and unsigned, the result is a choice whose second half is the comparison.
    choices = (result, *reversed(result.operands)) if isinstance(result, llvm.SelectInstr) else (result,)
    comparison = next((choice for choice in choices if isinstance(choice, llvm.CompareInstr)), None)
    if written is not None and comparison is not None:
        mark(self, comparison, "comparisons", written)
    return result


@wraps(lowering.CUDALower, "lower_expr")
def note_range_test(original: Any, self: Any, result_type: Any, expression: Any) -> Any:
    """Numba counts a range's trips down. The test that the user means is added beside that, and changes no result."""
    iterator_type = self.typeof(expression.value.name) if expression.op == "iternext" else None
    if not isinstance(iterator_type, types.RangeIteratorType) or not is_on_users_line(self):
        return original(self, result_type, expression)
    written = source.range_test_at(self.loc.filename, self.loc.line)
    if written is None:
        return original(self, result_type, expression)
    builder = self.builder
    iterator = self.context.make_helper(builder, iterator_type, self.loadvar(expression.value.name))
    index, stop, step = builder.load(iterator.iter), iterator.stop, iterator.step
    if iterator_type.yield_type.signed:
        # Inverting the bits of both sides turns > into <.
        downwards = builder.ashr(step, step.type(step.type.width - 1))
        test = builder.icmp_signed("<", builder.xor(index, downwards), builder.xor(stop, downwards))
    else:
        test = builder.icmp_unsigned("<", index, stop)
    mark(self, test, "comparisons", written)
    value_and_validity = original(self, result_type, expression)
    is_valid = builder.and_(test, builder.extract_value(value_and_validity, 1))
    return builder.insert_value(value_and_validity, is_valid, 1)


@wraps(cudaimpl, "_generic_array")
def note_array(original: Any, context: Any, builder: Any, **array: Any) -> Any:
    if lowerings and is_on_users_line(lowerings[-1]):
        place = lowerings[-1].loc
        for name, _ in itertools.islice(source.assignments_at(place.filename, place.line), 1):
            array["symbol_name"] = add_variable(name, array["dtype"], tuple(array["shape"]))
    return original(context, builder, **array)
