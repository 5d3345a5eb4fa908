"""Call a student's function on its cases, and describe the first failure."""

import dis
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType

import numpy as np

from assignment import messages
from assignment.cases import CHECKS, Case
from assignment.errors import UserError, format_error
from assignment.messages import Message
from assignment.validation import Namespace

TOLERANCE = 1e-5


class NotAnsweredError(UserError):
    """The function still returns `...`."""


def check_function(name: str, namespace: Namespace) -> None:
    """Raise a UserError unless the namespace's function with this name passes every case."""
    if name not in CHECKS:
        raise UserError(messages.UNKNOWN_CHECK.format(name=name))
    check, function = CHECKS[name], namespace.get(name)
    if not callable(function):
        raise UserError(messages.NOT_CHECKED.format(name=name))
    for case in check.make_cases(namespace):
        if details := run_case(function, case, check.may_modify_arguments):
            arguments = case.arguments_code or format_arguments(function, case)
            lines = [messages.FAILED_CALL.format(name=name, arguments=arguments), *details]
            if global_names := find_global_variables(function, namespace):
                lines.append(messages.READS_GLOBALS.format(names=", ".join(global_names)))
            raise UserError("\n".join([*lines, check.hint.format()]))


def format_arguments(function: object, case: Case) -> str:
    """Return the arguments as code. They have names only if the function uses the same ones."""
    code = getattr(function, "__code__", None)
    has_same_names = code and code.co_varnames[: code.co_argcount] == tuple(case.arguments)
    arguments = []
    for name, value in case.arguments.items():
        is_array = isinstance(value, list | np.ndarray)
        text = f"np.array({np.array(value).tolist()})" if is_array else repr(value)
        arguments.append(f"{name}={text}" if has_same_names else text)
    return ", ".join(arguments)


@np.errstate(all="ignore")
def run_case(function: Callable[..., object], case: Case, may_modify_arguments: bool) -> list[str]:
    """Return the lines that describe a failure, or no lines."""
    expected_line = messages.EXPECTED_RESULT.format(expected=format_value(case.expected))
    copies = {
        name: np.array(value) if isinstance(value, list | np.ndarray) else value
        for name, value in case.arguments.items()
    }
    try:
        actual = function(*copies.values())
    except Exception as error:
        return [messages.RAISED_ERROR.format(error=format_error(error)), expected_line]
    if actual is ...:
        raise NotAnsweredError(messages.NOT_ANSWERED.format())

    mismatch = [messages.ACTUAL_RESULT.format(actual=format_value(actual)), expected_line]
    try:
        if case.validate:
            case.validate(actual, **case.arguments)
        elif not is_close(actual, case.expected):
            return mismatch
    except UserError as error:
        return [*mismatch, str(error)]
    except Exception:  # The result can be of any type or shape.
        return mismatch
    for name, copy in copies.items():
        is_unchanged = np.array_equal(np.asarray(copy), np.asarray(case.arguments[name]))
        if not is_unchanged and not may_modify_arguments:
            return [messages.MODIFIED_ARGUMENT.format(name=name)]
    return []


def is_close(actual: object, expected: object) -> bool:
    """Compare nested numbers. A list, a tuple and an array are interchangeable."""
    if isinstance(expected, list | tuple):
        if not isinstance(actual, list | tuple | np.ndarray) or len(actual) != len(expected):
            return False
        return all(map(is_close, actual, expected))
    difference = np.asarray(actual) - np.asarray(expected)
    return difference.ndim == 0 and bool(abs(difference) <= TOLERANCE)


def format_value(value: object) -> str:
    """Return the value as a student would type it, with at most four items in each list."""
    if isinstance(value, Message):
        return value.format()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list):
        items = ", ".join(map(format_value, value[:4])) + (", ..." if value[4:] else "")
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    return str(round(value, 6)) if isinstance(value, float) else repr(value)


def find_global_variables(function: object, namespace: Namespace) -> list[str]:
    """Return the globals that the function reads, apart from functions, modules and the seed."""
    code = getattr(function, "__code__", None)
    names = (set(find_loaded_globals(code)) & namespace.keys()) - {"seed"} if code else set()
    return sorted(
        name
        for name in names
        if not callable(namespace[name]) and not isinstance(namespace[name], ModuleType)
    )


def find_loaded_globals(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):  # A nested function or a generator.
            yield from find_loaded_globals(instruction.argval)
        elif instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
