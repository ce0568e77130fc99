"""The routes that programs call, one module for each feature. They hold no rules of their own."""

__all__: list[str] = []
