"""The `ghostplay` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import io
import pkgutil
import signal
import sys
from importlib import import_module
from typing import Any

import click

from ghostplay.cli import commands
from ghostplay.cli.flags import tell_error
from ghostplay.errors import GhostplayError

_INTERRUPTED = 130
_JOBS = {
    "Set up": "init install doctor demo serve",
    "Record": "record trim devices pack import",
    "Replay": "replay repair goldens merge",
    "Look closer": "view video compat coverage profile",
    "Hunt for bugs": "check chaos fuzz shrink",
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, names in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names.split()]
                )

    def invoke(self, ctx: click.Context) -> Any:
        # Collecting the garbage of a process that ends takes a tenth of a short command.
        atexit.register(gc.freeze)
        # A CI job is cancelled this way, and its browsers must go too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        for stream in (sys.stdout, sys.stderr):
            # A log on Windows has an encoding that lacks most of the world's letters.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except GhostplayError as error:
            tell_error(error)
            sys.exit(error.exit_status)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(_INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception:
            # Python's own status would be 1, which says that the game has changed.
            sys.excepthook(*sys.exc_info())
            sys.exit(GhostplayError.exit_status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="ghostplay")
def main() -> None:
    """Play a browser game once, then replay it in Chromium, Firefox and WebKit against goldens.

    Exit status: 0 all matched, 1 a difference or a fault, 2 bad usage or a bad file, 3 something could not run.
    """


# Adding a command means adding it to a module in `commands/`, and to `_JOBS`.
for _module in pkgutil.iter_modules(commands.__path__):
    for _member in vars(import_module(f"{commands.__name__}.{_module.name}")).values():
        if isinstance(_member, click.Command):
            main.add_command(_member)
