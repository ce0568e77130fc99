"""What a provider says of a person, and which grants and groups follow from it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reader_service.identity.accounts import EMAIL
from site_builder.areas import EVERYONE, group_key, is_group_name
from site_builder.source.config import Oidc

GOOGLE = "https://accounts.google.com"
VERIFICATIONS = ("email_verified", "xms_edov")
"""The standard's claim, and the one that Entra ID sends in its place."""
_GROUP_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_LOGGED_GROUPS = 20


@dataclass(frozen=True)
class Claims:
    values: Mapping[str, Any]
    settings: Oidc
    user_info_failed: bool = False

    @property
    def email(self) -> str:
        """Empty unless it is verified."""
        email = self.values.get("email")
        said = next((self.values[name] for name in VERIFICATIONS if name in self.values), None)
        return email if said in (True, "true", "1") and isinstance(email, str) and EMAIL.fullmatch(email) else ""

    @property
    def email_is_unknown(self) -> bool:
        is_told = "email" in self.values and any(name in self.values for name in VERIFICATIONS)
        return self.user_info_failed and not is_told

    @property
    def groups(self) -> list[str]:
        told = self.values.get(self.settings.groups_claim)
        return [name for name in (told if isinstance(told, list) else [told]) if isinstance(name, str)]

    @property
    def has_too_many_groups(self) -> bool:
        """Past 200 groups, Entra ID sends only a sign that there are some."""
        claim, elsewhere = self.settings.groups_claim, self.values.get("_claim_names")
        is_flagged = claim == "groups" and self.values.get("hasgroups") in (True, "true")
        return claim not in self.values and (is_flagged or (isinstance(elsewhere, dict) and claim in elsewhere))

    def grants(self) -> set[str]:
        names = {spelling for group in self.groups for spelling in _spellings(group)}
        groups, emails, addresses = self.settings.groups, self.settings.emails, self._addresses()
        return {
            *(grant for group, grants in groups.items() if _folded(group) in names for grant in grants),
            *(grant for address, grants in emails.items() if address.lower() in addresses for grant in grants),
        }

    def usable_groups(self) -> list[str]:
        """As areas name them, sorted. Keycloak's first slash goes, and so does a name that no area could give."""
        names = (group.removeprefix("/") for group in self.groups)
        return sorted({group_key(name) for name in names if is_group_name(name)} - {EVERYONE})

    def undecided_grants(self) -> set[str]:
        """Those that a mapping might have given, had the provider told everything."""
        is_untold = self.user_info_failed and self.settings.groups_claim not in self.values
        by_group = self.settings.groups.values() if is_untold or self.has_too_many_groups else ()
        by_email = self.settings.emails.values() if self.email_is_unknown else ()
        return {grant for grants in (*by_group, *by_email) for grant in grants} - self.grants()

    def summary(self) -> str:
        """What the mappings were compared with, for the log."""
        return f"{self._about_groups()} {self._about_email()}"

    def _addresses(self) -> list[str]:
        email = self.email.lower()
        if not email:
            return []
        return [email] if self._is_outside_its_domain() else [email, f"*@{email.partition('@')[2]}"]

    def _is_outside_its_domain(self) -> bool:
        """Google verifies any address for a personal account. Only `hd` says that the domain's owner manages it."""
        managed_by = str(self.values.get("hd", "gmail.com")).lower()
        return self.settings.issuer.rstrip("/") == GOOGLE and managed_by != self.email.lower().partition("@")[2]

    def _about_groups(self) -> str:
        claim, groups = self.settings.groups_claim, self.groups
        if self.has_too_many_groups:
            return f"The provider left out `{claim}`, as there are too many. Have it send only this application's."
        if claim not in self.values:
            return f"There is no claim `{claim}`."
        more = f" and {len(groups) - _LOGGED_GROUPS} more" if len(groups) > _LOGGED_GROUPS else ""
        return f"`{claim}` has {groups[:_LOGGED_GROUPS]}{more}."

    def _about_email(self) -> str:
        if "email" not in self.values:
            return "There is no claim `email`."
        if not self.email:
            return "The address is not verified by `email_verified` or `xms_edov`."
        if self._is_outside_its_domain():
            return f"The address is {self.email}, but `hd` is not its domain, so no `*@` mapping counts."
        return f"The address is {self.email}."


def _spellings(group: str) -> set[str]:
    """Keycloak sends a path. Only its first slash is optional, so `/a/staff` is not `staff`."""
    return {_folded(group), group.removeprefix("/")}


def _folded(group: str) -> str:
    return group.lower() if _GROUP_ID.fullmatch(group) else group
