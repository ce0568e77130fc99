"""Where the "edit this page" button leads."""

from site_builder.authoring.mkdocs.links import is_link, is_outside
from site_builder.authoring.mkdocs.setting import Setting

_BY_HOST = {"github.com": "edit/master/docs/", "gitlab.com": "edit/master/docs/", "bitbucket.org": "src/default/docs/"}


def edit_url(settings: Setting, repository: str) -> str:
    """The URL to which a note's vault path is appended. Empty if there is none."""
    setting, template = settings["edit_uri"], settings["edit_uri_template"]
    scheme, _, rest = repository.partition("://")
    host = rest.partition("/")[0]
    if template.text():
        setting, uri = template, template.text().removesuffix("{path}")
        if uri == template.text() or "{" in uri:
            template.leave("Only a template that ends in {path} can become theme.edit_url.")
            return ""
    else:
        uri = _BY_HOST.get(host.lower(), "") if setting.value is None else setting.text()
        uri = uri and uri.rstrip("/") + "/"
    if not uri or not (repository or is_outside(uri)):
        return ""
    if uri.startswith(("?", "#")):
        uri = repository + uri
    elif not is_outside(uri):
        uri = f"{scheme}://{host}{uri}" if uri.startswith("/") else f"{repository.rstrip('/')}/{uri}"
    if not is_link(uri) or not uri.startswith("http"):
        setting.leave("It does not give an http(s) address.")
        return ""
    return uri
