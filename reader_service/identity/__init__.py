"""Who is asking: accounts, grants, sign-ins and tokens."""

__all__: list[str] = []
