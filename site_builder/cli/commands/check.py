from site_builder.building.validate import require_sound, validate
from site_builder.cli.context import current_workspace
from site_builder.cli.output import JsonFlag, StrictFlag, counted, progress_bar, report, show
from site_builder.source.search_settings import model_warnings


def check(*, strict: StrictFlag = False, json: JsonFlag = False) -> None:
    """List every problem in the config, the manifests and the notes."""
    workspace = current_workspace()
    with progress_bar() as progress:
        made = validate(workspace, progress=progress)
    diagnostics = [*model_warnings(workspace.config.search, workspace.root), *made.diagnostics]
    require_sound(diagnostics, strict=strict)
    report(diagnostics, json=json)
    if not json:
        documents, public = counted(len(made.internal.documents), "document"), len(made.public.documents)
        show(f"Checked {documents}, {public:,} public: no errors, {counted(len(diagnostics), 'warning')}.")
