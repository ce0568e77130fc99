"""The service's database: its tables, their migrations and transactions."""

__all__: list[str] = []
