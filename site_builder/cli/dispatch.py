"""Finds the command, runs it, and turns whatever goes wrong into diagnostics and an exit status.

A command is a function or a cyclopts App. It raises Refused, or returns None or an exit status. If it has a `json`
parameter that is set, its failure is a JSON object too. Other packages add commands through the entry-point group.
"""

import sys
from pathlib import Path
from pkgutil import resolve_name

from cyclopts import App, CycloptsError, Parameter

from site_builder.cli.output import report, say
from site_builder.diagnostics import Refused, error
from site_builder.failures import explain

ENTRY_POINT_GROUP = "pressmark.commands"
_COMMANDS = {
    name: f"site_builder.cli.commands.{name}:{name}"
    for name in ("init", "check", "build", "preview", "exposure", "index", "snapshot")
}
_USAGE = "Usage: pressmark [-C WORKSPACE] COMMAND"
_HELP = """Publish an Obsidian vault as snapshots, a public site and exports for AI.

The workspace is the folder given with -C, or else the nearest one with a pressmark.toml.
"""


def run(arguments: list[str]) -> int:
    wants_json = "--json" in arguments
    try:
        if arguments[:1] == ["-C"]:
            if len(arguments) < 2:
                return _wrong_usage("-C needs a folder.")
            from site_builder.cli.context import start_in  # The list of commands does without a workspace's code.

            start_in(Path(arguments[1]))
            arguments = arguments[2:]
        app = _overview() if set(arguments) <= {"--help", "-h"} else _app(arguments[0])
        command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
        wants_json = bool(bound.arguments.get("json"))
        status = command(*bound.args, **bound.kwargs)
        lacks_command = command.__name__ == App.help_print.__name__ and set(arguments).isdisjoint(app.help_flags)
        return 2 if lacks_command else status or 0
    except CycloptsError as problem:
        return _wrong_usage(str(problem))
    except BrokenPipeError:
        raise
    except (Exception, KeyboardInterrupt) as problem:
        if sys.flags.dev_mode and not isinstance(problem, Refused):
            raise
        report(explain(problem), json=wants_json)
        return 1


def _app(wanted: str) -> App:
    """Imports only the wanted command. A guess at a mistyped name needs them all."""
    app = _new_app()
    commands = _COMMANDS if wanted in _COMMANDS or wanted == "--version" else _added_commands() | _COMMANDS
    if wanted in commands:
        app.command(resolve_name(commands[wanted]), name=wanted)
    elif wanted != "--version":
        app.usage = _USAGE
        for name, target in commands.items():
            app.command(resolve_name(target), name=name)
    return app


def _overview() -> App:
    """It can only list the commands."""
    from site_builder.cli.summaries import described

    app = _new_app()
    app.usage, app.help_format = _USAGE, "plaintext"  # To show Markdown, rich would load Pygments.
    for name, target in (_added_commands() | _COMMANDS).items():
        text = described(target)
        app.command(resolve_name(target) if text is None else App(help=text), name=name)
    return app


def _new_app() -> App:
    parameter = Parameter(negative=(), show_default=False)
    return App(name="pressmark", help=_HELP, version=_version, default_parameter=parameter)


def _added_commands() -> dict[str, str]:
    from importlib.metadata import entry_points  # Slow to import, and most runs do without.

    return {entry.name: entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)}


def _version() -> str:
    from importlib.metadata import version

    return f"pressmark {version('pressmark')}"


def _wrong_usage(message: str) -> int:
    say(str(error("usage", f"{' '.join(message.split())} See --help.")))
    return 2
