"""`rubriclens rules`"""

from __future__ import annotations

from pathlib import Path

import click

from rubriclens.cli import options
from rubriclens.cli.terminal import say
from rubriclens.report.reference import check_text, index_text, reference_page


@click.command("rules")
@click.argument("check_id", metavar="[CHECK]", required=False)
@options.rubric
@click.option("--markdown", is_flag=True, help="Print the whole reference page.")
def command(check_id: str | None, rubric_file: Path | None, markdown: bool) -> None:
    """Say what each check is worth, why, and show an example."""
    rubric = options.rubric_here(rubric_file)
    if check_id:
        say(check_text(check_id, rubric))
    else:
        say(reference_page(rubric).rstrip("\n") if markdown else index_text(rubric))
