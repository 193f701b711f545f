"""Prints what the import of a game's folder did."""

from django.core.management import BaseCommand

from wiki.transfer.games.import_run import ImportReport


def print_report(command: BaseCommand, report: ImportReport) -> None:
    command.stdout.write(f"Imported {report.game.name}.")
    command.stdout.write(f"Added: {len(report.added)}")
    for heading, lines in report.sections:
        command.stdout.write(f"{heading}: {len(lines)}")
        for line in lines:
            command.stdout.write(f"    {line}")
    for line in report.left_out:
        command.stderr.write(f"Left out {line}")
