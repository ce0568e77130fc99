"""The pushed branch goes through review, and is squashed or rebased into the one that is synced."""

import pytest

from tests.reader_service.sync.remotes import PRIVATE, add_remote, push_as_colleague
from tests.reader_service.sync.syncing import COPY, refusal, served_text, synced
from tests.workspaces import commit, git, write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


def text(days, more="Ask first."):
    return f"Leave is {days} days a year.\n\nKeep a record.\n\n{more}\n"


class Forge:
    def __init__(self, root):
        commit(root, {"content/a.md": text(20)})
        self.root, self.remote = root, add_remote(root, PRIVATE.replace('"main"', '"web"'))
        self.clone = root.parent / "reviewer"
        git(root, "clone", "-q", self.remote, self.clone)
        synced(root)

    def publish(self, note):
        made = commit(self.root / COPY, {"content/a.md": note})
        assert synced(self.root).pushed
        return made

    def review(self, note):
        git(self.clone, "fetch", "-q")
        git(self.clone, "switch", "-q", "--detach", "origin/web")
        commit(self.clone, {"content/a.md": note})
        git(self.clone, "push", "-q", "origin", "HEAD:web")

    def merge(self, how="squash", *, delete=True, amended=None, tip="origin/web", message="Web edits (#1)"):
        git(self.clone, "fetch", "-q")
        git(self.clone, "switch", "-q", "--detach", "origin/main")
        commit(self.clone, {"content/log.md": git(self.clone, "rev-parse", "HEAD")})
        if how == "squash":
            git(self.clone, "merge", "-q", "--squash", tip)
            write(self.clone, {"content/a.md": amended} if amended else {})
            git(self.clone, "commit", "-qam", message)
        else:
            git(self.clone, "rebase", "-q", "HEAD", git(self.clone, "rev-parse", tip))
        git(self.clone, "push", "-q", "origin", "HEAD:main", *([":web"] if delete else []))

    def proposed(self):
        """The lines that a pull request would show."""
        lines = git(self.remote, "diff", "-U0", "main...web").splitlines()
        return [line for line in lines if line[0] in "+-" and line[1] not in "+-"]

    def commits(self):
        return int(git(self.remote, "rev-list", "--count", "main..web"))


def change(old, new):
    return [f"-Leave is {old} days a year.", f"+Leave is {new} days a year."]


@pytest.mark.parametrize(("how", "delete"), [("rebase", True), ("squash", False)])
def test_one_line_is_edited_through_several_rounds(root, how, delete):
    forge = Forge(root)
    forge.publish(text(21))
    forge.publish(text(22))
    for days in (22, 23):
        forge.merge(how, delete=delete)
        forge.publish(text(days + 1))
        assert (served_text(root), forge.proposed()) == (text(days + 1), change(days, days + 1))
        assert not delete or forge.commits() == 1
    forge.merge(how, delete=delete)
    synced(root)
    assert (served_text(root), forge.proposed()) == (text(24), [])


@pytest.mark.parametrize(("on_branch", "delete"), [(True, False), (False, True), (False, False)])
def test_a_reviewers_changes_count_as_later_than_the_webs(root, on_branch, delete):
    forge = Forge(root)
    forge.publish(text(25, "Ask your lead befor you book."))
    reviewed = text(25, "Ask your manager before you book.")
    if on_branch:
        forge.review(reviewed)
    forge.merge(delete=delete, amended=reviewed)
    forge.publish(text(30, "Ask your lead befor you book."))
    assert (served_text(root), forge.proposed()) == (reviewed.replace("25", "30"), change(25, 30))


def test_an_edit_that_was_pushed_too_late_for_the_squash_is_proposed_again(root):
    forge = Forge(root)
    first = forge.publish(text(25))
    forge.publish(text(30))
    forge.merge(tip=first)
    synced(root)
    assert (served_text(root), forge.proposed(), forge.commits()) == (text(30), change(25, 30), 1)
    assert git(root / COPY, "cat-file", "-t", first) == "commit"


def test_a_branch_that_is_deleted_a_sync_later_starts_afresh_too(root):
    forge = Forge(root)
    forge.publish(text(25))
    forge.merge(delete=False)
    synced(root)
    git(forge.remote, "branch", "-D", "web")
    forge.publish(text(30))
    assert (forge.proposed(), forge.commits()) == (change(25, 30), 1)


def test_a_squash_that_names_the_commit_may_replace_all_its_words(root):
    forge = Forge(root)
    pushed = forge.publish(text(25))
    forge.merge(amended=text(40), message=f"Squashed commit of the following:\n\ncommit {pushed}")
    assert synced(root).commit == git(forge.remote, "rev-parse", "main")


def test_a_closed_proposal_is_not_taken_for_merged_because_upstream_has_half_of_it(root):
    forge = Forge(root)
    forge.publish(text(25, "Ask your own team lead first."))
    git(forge.remote, "branch", "-D", "web")
    push_as_colleague(forge.remote, {"content/a.md": text(20, "Ask your own team lead first.")})
    synced(root)
    assert (served_text(root), forge.proposed()) == (text(25, "Ask your own team lead first."), change(20, 25))


@pytest.mark.parametrize(("delete", "more"), [(True, "Ask first."), (False, "Ask your lead.")])
def test_a_branch_that_was_not_merged_keeps_its_words(root, delete, more):
    forge = Forge(root)
    forge.publish(text(25, more))
    if delete:
        git(forge.remote, "branch", "-D", "web")
    push_as_colleague(forge.remote, {"content/a.md": text(40, more.replace("lead", "manager"))})
    assert (refusal(root).code, served_text(root)) == ("merge_conflict", text(25, more))
