"""Each check gives what is well as text, and what is not as diagnostics."""

import platform
import shlex
import shutil
import stat
from collections.abc import Callable
from contextlib import closing

from sqlalchemy import func, inspect, select

from reader_service.backup.moving import has_local_database, require_moved
from reader_service.database.connection import DATABASE_FILE, Database
from reader_service.database.migrate import format_of, known_formats
from reader_service.database.tables import operations, users
from reader_service.doctor.blockages import Findings, disk, git_locks, old_operations
from reader_service.doctor.notifications import notifications
from reader_service.errors import ServiceError
from reader_service.identity.provider import Provider
from reader_service.sync.push import PUSHED
from reader_service.sync.status import read_status
from reader_service.sync.tree_merge import OLDEST_MERGING_GIT
from reader_service.sync.upstream import Upstream, commits_beyond
from reader_service.web.static import EDITOR
from reader_service.working_copy.checkout import Checkout
from reader_service.working_copy.clone import find_copy
from site_builder.diagnostics import Refused, error, warning
from site_builder.environment import DATABASE_URL, ENVIRONMENT_FILE, OIDC_CLIENT_SECRET, STORE_URL
from site_builder.outputs.note_style import MERMAID
from site_builder.snapshot.names import short
from site_builder.snapshot.store import BUILT
from site_builder.snapshot.verify import verify_publications, verify_store
from site_builder.source.git_program import git_version, require_git
from site_builder.workspace import Workspace

_SYNC_TROUBLES = {
    "failed": warning("sync_failed", "The last sync failed. Run `pressmark sync` to see why, and how to mend it."),
    "clashing": warning("sync_failed", "Clashes with upstream wait. A publisher settles them on the Sync page."),
    "withheld": warning("not_pushed", "The last sync held its push back. Run `pressmark sync` to see why."),
}


def git(workspace: Workspace) -> Findings:
    if shutil.which("git") is None:
        yield error("git", "git is not installed. Install it; only a replica can do without.")
        return
    require_git()
    version = git_version()
    name = ".".join(map(str, version))
    if version < OLDEST_MERGING_GIT:
        yield warning("git", f"git {name} cannot merge during a sync. Install 2.38 or newer.")
    else:
        yield name


def file_modes(workspace: Workspace) -> Findings:
    if platform.system() == "Windows":  # Its access lists do not show in the mode, which is the same for everyone.
        yield "not checked on Windows; keep the workspace in a folder that only you can open"
        return
    private = {workspace.state: "700", workspace.state / ENVIRONMENT_FILE: "600"}
    loose = [path for path in private if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o077]
    for path in loose:
        yield error("file_mode", f"Other users can open {path}. Run `chmod {private[path]} {path}`.")
    if not loose:
        yield "the state is closed to other users"


def store(workspace: Workspace) -> Findings:
    opened, published = workspace.store(), workspace.publications().current()
    opened.ids()  # A bucket that does not exist can look like one that is empty, until it is listed.
    where = "in the bucket" if workspace.environment.get(STORE_URL) else "on disk"
    require_moved(workspace)
    if (pointer := published or opened.pointer(BUILT)) is None:
        yield f"{where}, with no snapshot yet"
        return
    verified = verify_store(opened)
    yield from (faults := [*verified.diagnostics, *verify_publications(opened, workspace.publications())])
    if published and published.held:
        yield warning("publishing_held", "A rollback holds publishing. `pressmark snapshot release` ends that.")
    if not faults:
        yield f"{where}; snapshot {short(pointer.internal)} is whole, as are all {verified.snapshots:,}"


def database(workspace: Workspace) -> Findings:
    url = workspace.environment.get(DATABASE_URL)
    if not (url or has_local_database(workspace)):
        yield "none yet; the service makes one"
        return
    try:
        with closing(Database(workspace.state, url, read_only=True)) as opened, opened.read() as connection:
            if not url and connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
                yield error("unavailable", f"{DATABASE_FILE} is damaged. Run `pressmark restore FILE --force`.")
            elif (found := format_of(connection)) is None:
                yield "empty; the service sets it up"
            elif found not in known_formats():
                yield error("newer_format", f"The database has format {found}, of a later release. Upgrade Pressmark.")
            else:
                count = connection.scalar(select(func.count()).select_from(users))
                yield f"{'PostgreSQL' if url else 'SQLite'}, format {found}, {count} users"
                if inspect(connection).has_table(operations.name):
                    yield from old_operations(connection)
    except ServiceError:
        remedy = f"Start its server, or correct {DATABASE_URL}" if url else "Check its permissions, or restore a backup"
        yield error("unavailable", f"The database cannot be read. {remedy}.")


def bundles(workspace: Workspace) -> Findings:
    losses = {MERMAID: "diagrams show their source", EDITOR: "the editor is a plain text area"}
    if missing := [loss for file, loss in losses.items() if not file.is_file()]:
        remedy = "Install Node.js 20 or newer, then Pressmark again."
        yield warning("no_bundles", f"Pressmark was installed without Node.js, so {' and '.join(missing)}. {remedy}")
    else:
        yield "the editor and Mermaid are there"


def working_copy(workspace: Workspace) -> Findings:
    if (copy := find_copy(workspace)) is None:
        yield "none here; the first `serve` or `sync` makes it, and a replica needs none"
        return
    checkout = Checkout.of(workspace)
    upstream = Upstream(checkout, copy.repository)
    beyond = commits_beyond(copy.repository, "HEAD", upstream.fetched, upstream.followed, PUSHED)
    # A pull that failed leaves its commits in the checkout with no ref, until git collects them.
    theirs = checkout.repository
    unpushed = [commit for commit in beyond if theirs.commit(commit) is None or commits_beyond(theirs, commit, "--all")]
    if unpushed:
        pull = f"git pull --no-rebase {shlex.quote(str(copy.repository.root))} HEAD"
        remedy = f"Run `{pull}` in your checkout, or set `[sync] push_branch`."
        yield warning("unpushed", f"Only the working copy has {len(unpushed):,} of its commits. {remedy}")
    if is_unfinished := copy.has_unfinished_publish():
        yield warning("unfinished_publish", "A publish is not finished. Start the service, or run `pressmark sync`.")
    if trouble := read_status(workspace).trouble:
        yield _SYNC_TROUBLES[trouble]
    if not (unpushed or is_unfinished or trouble):
        yield "every commit is elsewhere too"


def single_sign_on(workspace: Workspace) -> Findings:
    settings = workspace.config.oidc
    if not settings.issuer:
        yield "not set up"
        return
    try:
        Provider(settings, workspace.environment.require(OIDC_CLIENT_SECRET, "[oidc]")).description()
    except ServiceError:
        yield error("unavailable", f"{settings.issuer} does not answer as that provider. Check `[oidc] issuer`.")
    else:
        yield f"{settings.issuer} answers"


def search_model(workspace: Workspace) -> Findings:
    if not (name := workspace.config.search.model):
        yield "none; search is by words"
        return
    from reader_service.documents.meaning.loading import try_model  # Most workspaces have no model.

    try:
        is_here = try_model(workspace)
    except Refused as refusal:
        yield from refusal.diagnostics
    else:
        yield f"{name} loads" if is_here else f"{name} is on Hugging Face; the first `serve` or `search` downloads it"


CHECKS: dict[str, Callable[[Workspace], Findings]] = {
    check.__name__.replace("_", " "): check
    for check in (
        git,
        file_modes,
        disk,
        store,
        database,
        bundles,
        working_copy,
        git_locks,
        single_sign_on,
        search_model,
        notifications,
    )
}
