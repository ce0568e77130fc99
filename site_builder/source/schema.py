"""Checks parsed TOML or JSON against a Struct. msgspec stops at the first problem; an author wants them all."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar, get_args, get_origin

import msgspec
from msgspec import Struct, inspect, structs

from site_builder.source.key_lines import Key
from site_builder.source.names import suggestion

S = TypeVar("S", bound=Struct)

_INVALID = object()
_DESCRIPTIONS: dict[type[inspect.Type], str] = {
    inspect.StrType: "text in quotes",
    inspect.BoolType: "true or false, without quotes",
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number",
    inspect.StructType: "a table",
    inspect.DictType: "a table",
    inspect.VarTupleType: "a list in square brackets",
}


class Problem(NamedTuple):
    key: Key
    message: str


def convert(data: dict[str, Any], schema: type[S]) -> tuple[S, list[Problem]]:
    """What is wrong gets its default, so that the rest can be checked further."""
    problems: list[Problem] = []

    def valid_part(value: Any, wanted: Any, key: Key) -> Any:
        if isinstance(value, dict) and (_is_struct(wanted) or get_origin(wanted) is dict):
            known = _fields(wanted) if _is_struct(wanted) else dict.fromkeys(value, get_args(wanted)[1])
            problems.extend(Problem((*key, n), _unknown((*key, n), wanted, schema)) for n in value if n not in known)
            parts = {name: valid_part(value[name], known[name], (*key, name)) for name in value if name in known}
            value = {name: part for name, part in parts.items() if part is not _INVALID}
        elif isinstance(value, list) and get_origin(wanted) is tuple:
            items = [valid_part(item, get_args(wanted)[0], (*key, i)) for i, item in enumerate(value)]
            return _INVALID if _INVALID in items else items
        try:
            msgspec.convert(value, wanted)
        except msgspec.ValidationError:
            found = json.dumps(value, ensure_ascii=False, default=str)
            description = _describe(inspect.type_info(wanted))
            problems.append(Problem(key, f"{_spell(key)} must be {description}, not {found}."))
            return _INVALID
        return value

    return msgspec.convert(valid_part(data, schema, ()), schema), problems


def keys_of(schema: type[Struct]) -> Iterator[str]:
    """Every key, with dots between the tables that hold it. `NAME` stands for a name that the author chooses."""
    for name, wanted in _fields(schema).items():
        if get_origin(wanted) is dict and _is_struct(get_args(wanted)[1]):
            name, wanted = f"{name}.NAME", get_args(wanted)[1]
        yield from (f"{name}.{key}" for key in keys_of(wanted)) if _is_struct(wanted) else [name]


def _is_struct(wanted: Any) -> bool:
    return isinstance(wanted, type) and issubclass(wanted, Struct)


def _fields(schema: type[Struct]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in structs.fields(schema)}


def _spell(key: Key) -> str:
    dotted = ".".join(part for part in key if isinstance(part, str))
    return f'Each entry of "{dotted}"' if isinstance(key[-1], int) else f'"{dotted}"'


def _unknown(key: Key, table: type[Struct], schema: type[Struct]) -> str:
    name = str(key[-1])
    for known in keys_of(schema):
        home, _, last = known.rpartition(".")
        if last == name:
            place = f"under [{home}]" if home else "at the top, above every table"
            return f"{_spell(key)} is not a known key. Move {name} {place}."
    advice = suggestion(name, _fields(table)) or f" The keys here are: {', '.join(_fields(table))}."
    return f"{_spell(key)} is not a known key.{advice}"


def _describe(wanted: inspect.Type) -> str:
    match wanted:
        case inspect.LiteralType(values=values):
            return " or ".join(json.dumps(value) for value in values)
        case inspect.UnionType(types=types):
            return " or ".join(_describe(one) for one in types if not isinstance(one, inspect.NoneType))
        case inspect.IntType(ge=int(least), le=int(most)):
            return f"a whole number from {least} to {most}"
        case inspect.IntType(ge=int(least)):
            return f"a whole number, {least} or more"
    return _DESCRIPTIONS.get(type(wanted), "another kind of value")
