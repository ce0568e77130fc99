"""What the list of commands says of each, read from its source. Importing them all would load the whole service."""

import ast
from importlib.util import find_spec


def described(target: str) -> str | None:
    """The help of `module:name`. None unless that is a plain function, or an App whose help is written out."""
    module, _, name = target.partition(":")
    spec = find_spec(module)
    get_source = getattr(spec and spec.loader, "get_source", None)
    for statement in reversed(ast.parse((get_source and get_source(module)) or "").body):
        match statement:
            case ast.FunctionDef(name=defined, decorator_list=decorators) if defined == name:
                return None if decorators else ast.get_docstring(statement)
            case ast.Assign(targets=[ast.Name(id=defined)], value=value) if defined == name:
                return _help_of_app(value)
    return None


def _help_of_app(value: ast.expr) -> str | None:
    match value:
        case ast.Call(func=ast.Name(id="App"), keywords=[ast.keyword(arg="help", value=ast.Constant(value=str(text)))]):
            return text
    return None
