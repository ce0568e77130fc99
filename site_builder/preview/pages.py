"""What the preview adds to a page as it serves it: the reload script, and the errors of a failed build."""

from html import escape

from site_builder.preview.stage import Scene

SCRIPT_URL = "/.pressmark/reload.js"
BLANK_PAGE = b'<!doctype html><meta charset="utf-8"><title>Pressmark preview</title><body></body>'

_PANEL_STYLE = (
    "position:fixed;inset:auto 0 0;z-index:1000;max-height:50vh;overflow:auto;padding:16px 24px;"
    "background:#2b1113;color:#fff;border-top:4px solid #ff5252;font:15px/1.5 system-ui,sans-serif"
)
_ERROR_STYLE = "margin:8px 0 0;font:13px/1.5 ui-monospace,monospace;overflow-wrap:anywhere"


def with_preview(page: bytes, scene: Scene) -> bytes:
    addition = f'{_error_panel(scene)}<script src="{SCRIPT_URL}" data-version="{scene.version}"></script>'
    end = page.rfind(b"</body>") if b"</body>" in page else len(page)
    return page[:end] + addition.encode(errors="backslashreplace") + page[end:]


def _error_panel(scene: Scene) -> str:
    if not scene.errors:
        return ""
    state = "This is the last good site." if scene.site else "There is no site to show yet."
    errors = "".join(f'<p style="{_ERROR_STYLE}">{escape(str(error))}</p>' for error in scene.errors)
    return (
        f'<div id="pressmark-errors" role="alert" lang="en" style="{_PANEL_STYLE}">'
        f"<strong>The build failed.</strong> {state} Fix what follows and save.{errors}</div>"
    )
