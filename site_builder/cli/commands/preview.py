from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from cyclopts import Parameter, validators

from site_builder.cli.context import current_root
from site_builder.cli.output import progress_bar, report, say, show
from site_builder.diagnostics import Diagnostic
from site_builder.memory_cache import MemoryCache
from site_builder.preview.rebuild import rebuild
from site_builder.preview.server import PreviewServer
from site_builder.preview.stage import Stage
from site_builder.preview.watch import times_to_build


def preview(*, port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8000) -> None:
    """Show the public site on this machine, and rebuild it at every save.

    Parameters
    ----------
    port
        8000 unless told; 0 takes any free port.
    """
    root, stage, memory = current_root(), Stage(), MemoryCache()
    with (
        suppress(KeyboardInterrupt),  # It is how a preview ends.
        PreviewServer(stage, port) as server,
        TemporaryDirectory(prefix="pressmark-preview-") as scratch,
        closing(times_to_build(root)) as times,
    ):

        def build() -> tuple[Diagnostic, ...]:
            with progress_bar() as progress:
                return rebuild(root, stage, Path(scratch).resolve(), memory, progress)

        next(times)
        report(diagnostics := build())
        with server.serving():
            show(f"Previewing at {server.url} (Ctrl-C stops)")
            for _ in times:
                before = diagnostics, stage.scene
                diagnostics = build()
                if (diagnostics, stage.scene) != before:
                    report(diagnostics)
                    say("The build failed. Fix the errors and save." if stage.scene.errors else "Rebuilt.")
