"""Looks a user up. The accounts are the service's, which the builder knows only by this entry point."""

from site_builder.authoring.exposure_to_readers import Account
from site_builder.diagnostics import Refused, error

ENTRY_POINT_GROUP = "pressmark.accounts"


def account_named(name: str) -> Account:
    """Raises Refused if there is no such user."""
    from importlib.metadata import entry_points  # Slow to import, and most runs do without.

    for entry in entry_points(group=ENTRY_POINT_GROUP, name="named"):
        account: Account = entry.load()(name)
        return account
    raise Refused(error("no_accounts", "This installation cannot look up users. Install Pressmark again."))
