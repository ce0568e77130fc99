"""The site that MkDocs built, which is where Pressmark writes its own."""

import os
import posixpath
from pathlib import Path

from site_builder.authoring.mkdocs.setting import Setting
from site_builder.source.names import folders_above, is_within
from site_builder.workspace import SITE_FOLDER

_MADE_BY_MKDOCS = ("sitemap.xml", "sitemap.xml.gz")
_HARMLESS = {".nojekyll", ".DS_Store"}


def has_old_site(root: Path, settings: Setting) -> bool:
    """Whether site/ holds only what the next `mkdocs build` would delete, so that a build of ours may as well."""
    site_dir = posixpath.normpath(settings["site_dir"].text() or SITE_FOLDER)
    if not is_within(site_dir, SITE_FOLDER) or (root / SITE_FOLDER).is_symlink():
        return False
    if not all(os.path.lexists(root / site_dir / name) for name in _MADE_BY_MKDOCS):
        return False

    def names(folder: str, pattern: str) -> set[str]:
        return {path.name for path in (root / folder).glob(pattern)} - _HARMLESS

    # MkDocs spares names that start with a dot, so those may be someone's own.
    return not names(site_dir, ".*") and all(len(names(folder, "*")) == 1 for folder in folders_above(site_dir))
