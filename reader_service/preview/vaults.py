"""Where a preview gets the vault from."""

from reader_service.errors import ServiceError
from reader_service.publishing.checkout import Checkout
from reader_service.publishing.working_copy import WorkingCopy
from site_builder.snapshot.publications import Publication
from site_builder.source.model import Vault
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace


def published_vault(workspace: Workspace, publication: Publication) -> Vault:
    copy = WorkingCopy.find(Checkout.of(workspace))
    if copy is None:
        raise ServiceError("unavailable", "There is no working copy. An operator can run `pressmark sync`.")
    return read_vault(copy.workspace, publication.commit, workspace.config)
