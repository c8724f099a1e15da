"""How each function and class in `names` is called, and what members each class has."""

import ast
import inspect
from functools import cache
from importlib import import_module
from pkgutil import resolve_name
from textwrap import dedent

from tests.released.surface import VARIADIC, arguments, lost_arguments


def signatures(names):
    """By "module:name" or "module:Class.member". What is not called has None."""
    found = {}
    for module, defined in names.items():
        for name in defined:
            value = getattr(import_module(module), name)
            if getattr(value, "__module__", None) == module and _is_called(value):
                found[f"{module}:{name}"] = _arguments(value)
                for member in sorted(_own_members(value)) if inspect.isclass(value) else ():
                    found[f"{module}:{name}.{member}"] = _arguments(getattr(value, member, None))
    return found


def lost_from(name, was):
    """Why a program that used it may no longer work."""
    try:
        value = resolve_name(name)
    except AttributeError:
        owner, _, member = name.rpartition(".")
        return [] if was is None and any(member in _own_members(each) for each in _bases(owner)) else ["is gone"]
    return lost_arguments(was and _in_todays_words(was, value), _arguments(value))


def _is_called(value):
    return inspect.isclass(value) or (inspect.isroutine(inspect.unwrap(value)) and callable(value))


def _arguments(value):
    if inspect.isclass(value) and _only_hands_on(value):
        return arguments(next(base for base in value.__mro__ if not _only_hands_on(base)))
    return arguments(value) if _is_called(value) else None


def _only_hands_on(kind):
    """As a form does, whose `__init__` takes whatever its parent's takes."""
    taken = inspect.signature(kind.__init__).parameters.values() if inspect.isfunction(kind.__init__) else ()
    return tuple(each.kind for each in taken)[1:] == VARIADIC


def _bases(owner):
    return resolve_name(owner).__mro__ if ":" in owner else ()


@cache
def _own_members(kind):
    """Those that its source defines, in its body or on `self`."""
    if not kind.__module__.startswith(("campaign", "tracker")):
        return set()
    (tree,) = ast.parse(dedent(inspect.getsource(kind))).body
    names = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    names |= {node.target.id for node in tree.body if isinstance(node, ast.AnnAssign)}
    stored = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
    names |= {node.attr for node in stored if ast.unparse(node.value) == "self"}
    return {name for name in names if name[0] != "_"}


def _in_todays_words(was, value):
    functions = (value.__new__, value.__init__) if inspect.isclass(value) else (value,)
    today = {old: new for each in functions for old, new in getattr(each, "former_keywords", {}).items()}
    return {part: [today.get(name, name) for name in names] for part, names in was.items()}
