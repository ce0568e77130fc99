from site_builder.building.validate import validate
from site_builder.cli.context import current_workspace
from site_builder.cli.output import JsonFlag, StrictFlag, counted, progress_bar, report, show


def check(*, strict: StrictFlag = False, json: JsonFlag = False) -> None:
    """List every problem in the config, the manifests and the notes."""
    with progress_bar() as progress:
        made = validate(current_workspace(), strict=strict, progress=progress)
    report(made.diagnostics, json=json)
    if not json:
        documents, public = counted(len(made.internal.documents), "document"), len(made.public.documents)
        show(f"Checked {documents}, {public:,} public: no errors, {counted(len(made.diagnostics), 'warning')}.")
