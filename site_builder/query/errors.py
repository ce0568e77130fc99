"""Why a query has no result."""


class QueryError(Exception):
    """The query is wrong, or past a limit. The message is for its author and reaches no page."""

    def __init__(self, message: str, line: int = 0) -> None:
        """`line` counts from 1 in the query's own text. It is 0 if no one line is at fault."""
        super().__init__(message, line)
        self.message = message
        self.line = line


class WrongValue(QueryError):
    """An operation does not fit the values of one row. Other rows may be sound, so a language may carry on."""
