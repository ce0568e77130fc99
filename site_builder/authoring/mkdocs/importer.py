"""Turns a MkDocs project into a config and two manifests."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from dataclasses import replace as replace_field

from msgspec.structs import replace

from site_builder.authoring.mkdocs.assets import Assets
from site_builder.authoring.mkdocs.extensions import extensions_of, leave_extensions, markdown_of
from site_builder.authoring.mkdocs.folders import by_folder
from site_builder.authoring.mkdocs.navigation import navigation_of
from site_builder.authoring.mkdocs.old_site import has_old_site
from site_builder.authoring.mkdocs.plugins import leave_plugins
from site_builder.authoring.mkdocs.project import Project, linked_files
from site_builder.authoring.mkdocs.redirects import redirects_of
from site_builder.authoring.mkdocs.setting import Omission
from site_builder.authoring.mkdocs.site import site_of
from site_builder.authoring.mkdocs.snippets import Snippets
from site_builder.authoring.mkdocs.theme import theme_of, theme_settings
from site_builder.authoring.mkdocs.withheld import require_known_pages
from site_builder.authoring.toml_text import config_text, toml_value
from site_builder.media import extension, kind
from site_builder.source.config import Attachments, Config, Links
from site_builder.source.files import VaultFiles
from site_builder.source.globs import Exclusion
from site_builder.source.manifest import Format
from site_builder.source.names import fold, natural_key

EVERY_NOTE = ("**/*.md",)

_OTHER_MARKDOWN = ("markdown", "mdown", "mkdn", "mkd")
_FOR_MKDOCS = "It only steers the mkdocs command."
_REASONS = {
    "hooks": "No code of the project is run.",
    "google_analytics": "Pressmark adds no analytics. Put the provider's script in theme.scripts.",
    "extra_templates": "Templates are not used.",
    "strict": "Use `pressmark build --strict`.",
    "validation": "`pressmark check` reports broken links; see links.broken.",
    **dict.fromkeys(("watch", "dev_addr", "remote_branch", "remote_name"), _FOR_MKDOCS),
}
_EXTRA_REASONS = {
    "analytics": _REASONS["google_analytics"],
    "alternate": "There is no language switcher.",
    "version": "A site has one version.",
}


@dataclass(frozen=True)
class Imported:
    project: Project
    config: Config
    """Its language is empty if the project names none."""
    public: Format
    internal: Format
    is_public: bool
    scripts: tuple[str, ...]
    """Written as a comment, since many rely on Material's own script."""
    has_old_site: bool

    def config_text(self, language: str, *, has_broken_links: bool) -> bytes:
        site = replace(self.config.site, language=self.config.site.language or language)
        config = replace(self.config, site=site, links=Links("warn" if has_broken_links else "error"))
        return config_text(config, {"theme": f"scripts = {toml_value(self.scripts)}"} if self.scripts else {})

    def omissions(self) -> list[Omission]:
        """Those of mkdocs.yml come first."""
        settings = self.project.settings
        return sorted(settings.omissions, key=lambda omission: (omission.path != settings.path, omission))

    def with_attachments(self, paths: Iterable[str]) -> "Imported":
        """Allows the types of these files, beside the usual ones."""
        return replace_field(self, config=replace(self.config, attachments=_attachments(paths)))


def import_project(project: Project, *, is_public: bool, faulty: Set[str] = frozenset()) -> Imported:
    """`faulty` are the vault paths of files that would refuse a build. Every type of attachment is allowed at first."""
    settings, vault = project.settings, project.vault
    if is_public:
        require_known_pages(settings, project.plugins)
    in_use = {fold(path.partition("/")[0]) for path in project.published if "/" in path}
    skipped = tuple(name for name in Config().skip_folders if name not in in_use)
    files = VaultFiles(vault.files.tree, replace(vault.config, skip_folders=skipped))
    reachable = {path for path in vault.paths if not files.bar(path)}
    notes = reachable.intersection({*vault.internal.reasons, *vault.unreadable}) - faulty
    pages = (notes & project.published) - project.vetoed() if is_public else set()

    extensions = extensions_of(settings)
    markdown, public, internal = markdown_of(extensions), Format(), Format(documents=EVERY_NOTE)
    if "snippets" in extensions:
        snippets = Snippets(project, extensions["snippets"])
        markdown = replace(markdown, snippet_folders=snippets.folders(), append=snippets.appended())
        drafts = project.vetoed().difference(vault.internal.reasons)
        internal = replace(internal, sources=snippets.sources(notes, drafts | faulty))
        # Frontmatter that cannot be read may hold a veto.
        held_back = project.vetoed() | project.locked | vault.unreadable | faulty
        public = replace(public, sources=snippets.sources(pages, held_back))
    # The public manifest may list a vetoed note by a glob, and must then vouch for its file too.
    for_public = linked_files(vault, notes & project.published if is_public else ())
    public = replace(public, sources=tuple(sorted({*public.sources, *for_public})))
    internal = replace(internal, sources=tuple(sorted({*internal.sources, *linked_files(vault, notes)})))
    redirects = redirects_of(project, notes)
    public = replace(public, redirects={old: new for old, new in redirects.items() if new in pages})
    team_redirects = {old: new for old, new in redirects.items() if new not in pages}
    internal = replace(internal, exclude=tuple(sorted(faulty)), redirects=team_redirects)

    theme, assets = theme_settings(settings), Assets(project, faulty)
    site = site_of(settings, theme, project.root.name)
    config = Config(
        content=vault.config.content,
        skip_folders=skipped,
        site=site,
        theme=theme_of(project, theme, assets, site.repo_url),
        navigation=navigation_of(project, notes),
        markdown=markdown,
        attachments=_attachments(project.published),
    )
    if scripts := assets.all_named(settings["extra_javascript"]):
        reason = "Many scripts rely on Material's own. Yours are a comment under [theme]: turn on those that do not."
        settings["extra_javascript"].leave(reason)
    leave_extensions(extensions)
    _leave_the_rest(project)
    if is_public:
        public = _listing(public, project, pages, (reachable - project.published) | faulty)
    return Imported(project, config, public, internal, is_public, scripts, has_old_site(project.root, settings))


def _listing(manifest: Format, project: Project, pages: Set[str], withheld: Set[str]) -> Format:
    """Adds `documents` and `exclude`. A glob is used only if it cannot publish what MkDocs would keep back."""
    vault = project.vault
    included = {path for path in withheld if vault.workspace_path(path) in manifest.sources}
    exclude = by_folder(withheld - included, vault.paths)
    if pages and not project.has_rules and not included:
        return replace(manifest, documents=EVERY_NOTE, exclude=exclude)
    exclusion = Exclusion(exclude, vault.files.paths)
    documents = (path for path in pages if not any(map(exclusion.matches, vault.files.names(path))))
    return replace(manifest, documents=tuple(sorted(documents, key=natural_key)), exclude=exclude)


def _attachments(paths: Iterable[str]) -> Attachments:
    types = {extension(path) for path in paths if kind(path) == "file"}.difference(("", *_OTHER_MARKDOWN))
    return Attachments(types=tuple(sorted({*Attachments().types, *types})))


def _leave_the_rest(project: Project) -> None:
    settings = project.settings
    leave_plugins(project.plugins)
    for path in project.published:
        if extension(path) in _OTHER_MARKDOWN:
            reason = "Only a file that ends in .md is a note. Rename it."
            settings.omissions.add(Omission(project.vault.workspace_path(path), 1, "page", reason))
    if (site_dir := settings["site_dir"]).text().strip("./") not in ("", "site"):
        site_dir.leave("The site goes to site/, or to the folder that `pressmark build --out` names.")
    # It only silences a warning about the pages that navigation.unlisted now names.
    settings.read.add("not_in_nav")
    settings["extra"].leave_unread(_EXTRA_REASONS)
    settings.leave_unread(_REASONS)
