"""Puts each page of the site into the frame."""

from collections.abc import Mapping
from functools import cache

from markupsafe import Markup
from msgspec.structs import asdict

from site_builder import material
from site_builder.media import extension
from site_builder.outputs.frame import Frame, templates
from site_builder.outputs.note_style import body_classes
from site_builder.outputs.pages import Common, Page
from site_builder.outputs.urls import root_of
from site_builder.outputs.wording import words_for

_SHARED_SLOTS = ("tools", "links_below", "end")


class Shell:
    def __init__(self, common: Common) -> None:
        self._site, self._look = site, look = common.site, common.look
        self._files, self._has_bundles = common.files, common.has_bundles
        # Sites that preview links show no SVG.
        image = look.image or (look.logo if extension(look.logo) != "svg" else "")
        self._context = {
            "site": site,
            "look": look,
            "words": words_for(site.language),
            "image": image and common.files[image],
            "tag_index": "tags" not in look.hide and common.tag_index,
            "has_graph": common.has_bundles and "graph" not in look.hide and common.has_notes,
            "typeset": "md-typeset" if site.mkdocs else "",
            "body_classes": body_classes(mkdocs=bool(site.mkdocs)),
            "icon": cache(lambda name: Markup(material.octicon(name))),
        }
        self._frame, self._shared = cache(self._new_frame), cache(self._shared_slots)

    def page(self, page: Page) -> str:
        name = self._site.name
        return self._frame(page.root).around(
            home=page.root,
            title=name if page.title == name else f"{page.title} - {name}",
            topic=page.title,
            **asdict(page.surroundings),
            **self._shared(page.root, page.has_diagram and self._has_bundles),
            **self._slots(page.template, ("meta", "content"), view=page),
        )

    def redirect(self, old: str, new: str) -> str:
        return templates().get_template("moved.html").render(site=self._site, target=root_of(old) + new)

    def _new_frame(self, root: str) -> Frame:
        return Frame(
            self._site.name,
            self._site.language,
            self._look,
            lambda name: f"{root}assets/{name}",
            lambda path: root + self._files[path],
            site_url=root,
        )

    def _shared_slots(self, root: str, draws_diagram: bool) -> Mapping[str, str]:
        return self._slots("site_parts", _SHARED_SLOTS, root=root, draws_diagram=draws_diagram)

    def _slots(self, template: str, names: tuple[str, ...], **context: object) -> Mapping[str, str]:
        module = templates().get_template(f"{template}.html").make_module(self._context | context)
        return {name: getattr(module, name) for name in names}
