"""What every request passes through, whatever its route."""

__all__: list[str] = []
