"""What a request may read."""

from dataclasses import dataclass

from reader_service.errors import ServiceError


@dataclass(frozen=True)
class Scope:
    """The gate sets one for each request. Whatever is cached for a reader has it in its key."""

    hidden: frozenset[str] = frozenset()
    """Vault paths that must look as if they did not exist."""

    def require_everything(self) -> None:
        """For an answer that is made from git and not from a `View`, so that nothing would cut it to the scope."""
        if self.hidden:
            raise ServiceError("forbidden", "This needs access to every document.")


EVERYTHING = Scope()
"""The only scope in use: whoever may read, may read every document."""
