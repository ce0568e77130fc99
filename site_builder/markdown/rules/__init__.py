"""One piece of syntax a file. Rules make tokens and note where they were typed; they write no HTML."""

__all__: list[str] = []
