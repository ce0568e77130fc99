from site_builder.authoring.files import replace_file
from site_builder.authoring.home_index import plan_index
from site_builder.cli.context import current_workspace
from site_builder.cli.output import counted, progress_bar, show
from site_builder.diagnostics import Refused, error


def index(*, check: bool = False) -> None:
    """Refresh the list of notes between the home note's index markers.

    Parameters
    ----------
    check
        Write nothing, and fail if the list is out of date.
    """
    with progress_bar() as progress:
        home = plan_index(current_workspace(), progress)
    if home.after == home.before:
        show(f"The index in {home.path} is up to date.")
    elif check:
        raise Refused(error("stale_index", "The index is out of date. Run `pressmark index`.", home.path, home.line))
    else:
        replace_file(home.file, home.before, home.after)
        show(f"Listed {counted(home.entries, 'note')} in {home.path}.")
