"""Rewrites a JavaScript regular expression for the `regex` package, whose own extensions stay out of reach."""

import re

from site_builder.query.errors import QueryError

_DEEPEST = 40
_LARGEST = 10_000
"""Parts of a pattern once its repeats are written out, which is how `regex` compiles them."""
_MOST_REPEATS = 2**31

_LINE_ENDS = r"\n\r\u2028\u2029"
_SETS = {"d": "0-9", "w": "A-Za-z0-9_", "s": r"\t-\r\x20\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"}
_ANYTHING = "(?s:.)"
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}

_REPEAT = re.compile(r"(?:[*+?]|\{([0-9]+)(,([0-9]*))?\})(\??)")
_OPENING = re.compile(r"\((?:\?(?:[:=!]|<[=!]|<(\w+)>))?")
_CAPTURE = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|(\((?!\?))|\(\?<(\w+)>", re.DOTALL)
_REFERENCE = re.compile(r"\\(?:([1-9][0-9]*)|k<(\w+)>)")
_PROPERTY = re.compile(r"\\[pP]\{[A-Za-z0-9_=]+\}")
_CODE_POINT = re.compile(r"\\u\{([0-9a-fA-F]{1,6})\}")
_CHARACTER = re.compile(
    r"\\(?:(?P<units>u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|u[0-9a-fA-F]{4})"
    r"|x(?P<byte>[0-9a-fA-F]{2})|c(?P<control>[A-Za-z])|(?P<octal>[0-3][0-7]{0,2}|[4-7][0-7]?)|(?P<other>.))",
    re.DOTALL,
)


def bad_pattern(cause: str) -> QueryError:
    """Never with the pattern, which may be the value of a property."""
    return QueryError(f"a regular expression {cause}")


def translated(pattern: str, flags: str) -> str:
    """For `regex.VERSION1`, which has sets within sets. Of the flags, `i` is left to the caller."""
    return _Translator(pattern, flags).alternatives(0)[0]


class _Translator:
    def __init__(self, pattern: str, flags: str) -> None:
        self._pattern, self._position, self._flags = pattern, 0, flags
        self._is_unicode = "u" in flags or "v" in flags
        self._groups = [found[2] for found in _CAPTURE.finditer(pattern) if found.lastindex]
        names = [name for name in self._groups if name]
        if len(set(names)) < len(names):
            raise bad_pattern("has two groups of one name")

    def alternatives(self, depth: int) -> tuple[str, int]:
        """Up to the end of the group. Also their size."""
        if depth > _DEEPEST:
            raise bad_pattern(f"is nested more than {_DEEPEST} deep")
        parts, total = [], 0
        while self._next() not in ("", ")"):
            if assertion := self._assertion():
                part, size = assertion, 1
            else:
                part, size = self._repeated(*self._atom(depth))
            parts.append(part)
            if (total := total + size) > _LARGEST:
                raise bad_pattern(f"has over {_LARGEST:,} parts once its repeats are written out")
        if self._skip(")") != (depth > 0):
            raise bad_pattern("has a `(` that is not closed" if depth else "has a `)` that closes nothing")
        return "".join(parts), total + 1

    def _next(self) -> str:
        return self._pattern[self._position : self._position + 1]

    def _skip(self, text: str) -> bool:
        if found := self._pattern.startswith(text, self._position):
            self._position += len(text)
        return found

    def _take(self, token: re.Pattern[str]) -> re.Match[str] | None:
        if found := token.match(self._pattern, self._position):
            self._position = found.end()
        return found

    def _assertion(self) -> str:
        """Or anything else that cannot be repeated."""
        word = f"[{_SETS['w']}]"
        if self._skip("|"):
            return "|"
        if self._skip("^"):
            return f"(?<![^{_LINE_ENDS}])" if "m" in self._flags else r"\A"
        if self._skip("$"):
            return f"(?![^{_LINE_ENDS}])" if "m" in self._flags else r"\Z"
        if self._skip(r"\b"):
            return f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))"
        if self._skip(r"\B"):
            return f"(?:(?<={word})(?={word})|(?<!{word})(?!{word}))"
        return ""

    def _repeated(self, atom: str, size: int) -> tuple[str, int]:
        if not (repeat := self._take(_REPEAT)):
            return atom, size
        least, comma, most, lazy = repeat.groups()
        if not least:
            return atom + repeat[0], size * (2 if repeat[0][0] == "+" else 1)
        if most and int(most) < int(least):
            raise bad_pattern("has a repeat whose numbers are out of order")
        upper = "" if not comma else f",{int(most)}" if most and int(most) < _MOST_REPEATS else ","
        return f"{atom}{{{int(least)}{upper}}}{lazy}", size * (int(least) + 1)

    def _atom(self, depth: int) -> tuple[str, int]:
        if self._take(_REPEAT):
            raise bad_pattern("repeats nothing; write `\\` before a `*`, `+` or `?` that stands for itself")
        if opening := self._take(_OPENING):
            if opening[0] == "(" and self._next() == "?":
                raise bad_pattern("has a `(?` that starts no group of JavaScript's")
            inner, size = self.alternatives(depth + 1)
            return f"{opening[0]}{inner})", size
        if self._skip("["):
            return self._class(), 1
        if self._skip("."):
            return _ANYTHING if "s" in self._flags else f"[^{_LINE_ENDS}]", 1
        return self._reference() or _written(self._member()), 1

    def _reference(self) -> str:
        if not (found := _REFERENCE.match(self._pattern, self._position)):
            return ""
        if found[2] and any(self._groups) and found[2] not in self._groups:
            raise bad_pattern("refers to a group that it does not have")
        if not (int(found[1]) <= len(self._groups) if found[1] else found[2] in self._groups):
            return ""
        self._position, group = found.end(), found[1] or found[2]
        # A group that took no part matches the empty text in JavaScript.
        return rf"(?:(?({group})\g<{group}>))"

    def _class(self) -> str:
        is_negated, members = self._skip("^"), []
        while not self._skip("]"):
            if not self._next():
                raise bad_pattern("has a `[` that is not closed")
            first = self._member()
            if self._pattern[self._position : self._position + 2] in ("-]", "-") or not self._skip("-"):
                members.append(_written(first))
            elif len(last := self._member()) > 1 or len(first) > 1:
                members.extend(map(_written, (first, "-", last)))
            elif first > last:
                raise bad_pattern("has a range that is out of order")
            else:
                members.append(f"{_written(first)}-{_written(last)}")
        if not members:
            return _ANYTHING if is_negated else "(?:(?!))"
        return f"[{'^' * is_negated}{''.join(members)}]"

    def _member(self) -> str:
        """One character, or else a set as `regex` writes it."""
        if (character := self._next()) != "\\":
            self._position += 1
            return character
        if self._is_unicode and (found := self._take(_PROPERTY)):
            return found[0]
        if self._is_unicode and (found := self._take(_CODE_POINT)):
            if int(found[1], 16) > 0x10FFFF:
                raise bad_pattern("names a character that does not exist")
            return chr(int(found[1], 16))
        if not (found := self._take(_CHARACTER)):
            raise bad_pattern("ends in a `\\`")
        if units := found["units"]:
            return bytes.fromhex(units[1:].replace("\\u", "")).decode("utf-16-be", "surrogatepass")
        if found["byte"] or found["octal"]:
            return chr(int(found["byte"], 16) if found["byte"] else int(found["octal"], 8))
        if found["control"]:
            return chr(ord(found["control"]) % 32)
        if (letter := found["other"]) in "dwsDWS":
            return f"[{'^' * letter.isupper()}{_SETS[letter.lower()]}]"
        return _CONTROLS.get(letter, letter)


def _written(member: str) -> str:
    return member if len(member) > 1 or member.isalpha() else f"\\U{ord(member):08x}"
