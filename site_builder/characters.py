from collections.abc import Callable


class CharacterTable(dict[int, str]):
    """For `str.translate`, filled as characters come."""

    def __init__(self, change: Callable[[str], str]) -> None:
        self._change = change

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self._change(chr(code)))
