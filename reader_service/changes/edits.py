"""The files of one publish, as they stand while it is planned."""

from collections.abc import Callable

from reader_service.drafts.paths import check_free, refusal
from reader_service.errors import ServiceError
from site_builder.diagnostics import Diagnostic


class Edits:
    def __init__(self, committed: Callable[[str], bytes | None], reads: Callable[[str], bool]) -> None:
        self.committed, self.reads = committed, reads
        self.changed: dict[str, bytes | None] = {}
        """By workspace path. None deletes."""
        self._claims: dict[str, str] = {}
        self._created: list[str] = []

    def read(self, workspace_path: str) -> bytes | None:
        return self.changed[workspace_path] if workspace_path in self.changed else self.committed(workspace_path)

    def write(self, workspace_path: str, data: bytes | None) -> None:
        if data == self.committed(workspace_path):
            self.changed.pop(workspace_path, None)
        else:
            self.changed[workspace_path] = data

    def claim(self, workspace_path: str, draft_path: str) -> None:
        """One draft's text would silently replace the other's."""
        if other := self._claims.get(workspace_path):
            raise refusal(draft_path, f'changes the same file as the draft of "{other}". Publish one at a time.')
        self._claims[workspace_path] = draft_path

    def reserve(self, path: str) -> None:
        """A new file's vault path, which must not clash with that of another in this publish."""
        check_free(path, self._created)
        self._created.append(path)


def validation_failed(*diagnostics: Diagnostic) -> ServiceError:
    return ServiceError("validation_failed", diagnostics[0].message, diagnostics=list(diagnostics))
