"""What every command of the product has in common."""

import os
import sys
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import Error as DatabaseError
from django.db import connections

from campaign.rules.refusals import Refusal
from campaign.storage.failures import StorageError, describe_outage
from campaign.storage.schema import prepare_database


class ProductCommand(BaseCommand):
    """Prepares the database, and ends in a plain message and status 1 on any failure that is not a bug."""

    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def emit(self, result: str) -> None:
        """Writes a line of the result to standard output, at once."""
        self.stdout.write(result)
        self.stdout.flush()

    def tell(self, message: str) -> None:
        """Writes a line for the person at the keyboard to standard error."""
        self.stderr.write(message, style_func=str)

    def prepare(self, options: dict[str, Any]) -> None:
        prepare_database(self.tell)

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand.replace("_", "-"), **kwargs)

    def run_from_argv(self, argv: list[str]) -> None:
        self._called_from_command_line = True
        options = vars(self.create_parser(argv[0], argv[1]).parse_args(argv[2:]))
        try:
            self.execute(**options)
            sys.stdout.flush()
        except CommandError as error:
            self.stderr.write(str(error))
            sys.exit(error.returncode)
        except BrokenPipeError:
            # The reader has gone, as `head` does. Python would complain again when it flushes on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        finally:
            connections.close_all()

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self._called_from_command_line:
                self.prepare(options)
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        except StorageError as error:
            raise CommandError(str(error)) from error
        except DatabaseError as error:
            raise CommandError(f"{describe_outage(error) or 'The database failed.'}\n{error}") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            reason = describe_outage(error) or f"{error.strerror or error}."
            raise CommandError(f"{error.filename}: {reason}" if error.filename else reason) from error
