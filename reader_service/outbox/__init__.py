"""What people are yet to be told, stored in the transaction that made it happen."""

__all__: list[str] = []
