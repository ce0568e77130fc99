"""A user, for `pressmark exposure --user`."""

from reader_service.commands.database import current_database
from reader_service.identity.accounts import Accounts
from site_builder.authoring.exposure_to_readers import Account


def account_named(name: str) -> Account:
    with current_database() as database:
        user = Accounts(database).named(name)
    return Account(user.name, user.reader, user.disabled)
