from contextlib import closing

import pytest
from sqlalchemy import insert

from reader_service.backup.moving import move_database
from reader_service.database.migrate import open_database
from reader_service.database.tables import identities
from reader_service.identity.accounts import Accounts
from reader_service.identity.groups import map_groups
from reader_service.identity.password_links import PasswordLinks
from reader_service.identity.people import People
from site_builder.workspace import Workspace
from tests.reader_service.services import PASSWORD
from tests.workspaces import set_environment


@pytest.mark.one_database
def test_grants_groups_and_invitations_move_to_postgresql(root, postgresql):
    with closing(open_database(Workspace.at(root))) as database:
        admin = Accounts(database).add("ann", PASSWORD, ["admin"], groups=["board"])
        with database.write() as connection:
            connection.execute(insert(identities).values(issuer="i", subject="s", user_id=admin.id, mapped_grants=""))
            map_groups(connection, admin.id, {"hr"})
        link = PasswordLinks(database).invite("vera", ["guest"], "", ["vendors", "甲方"])
        before = People(database).all()
    assert (before[0].user.groups, before[0].provider_groups) == (("board", "hr"), ("hr",))

    workspace = Workspace.at(set_environment(root, **postgresql.new_database()))
    move_database(workspace)
    with closing(open_database(workspace)) as database:
        assert (database.is_local, People(database).all()) == (False, before)
        assert PasswordLinks(database).holder(link.secret) == link.user
