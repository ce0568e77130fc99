"""The pages for signing in, with a password or through an identity provider."""

__all__: list[str] = []
