"""One file for each thing that the server offers an editor."""

from rubriclens_lsp.features import (
    configuration,
    fixes,
    hover,
    inlay_hints,
    lenses,
    lifecycle,
    rubric_editing,
    rubric_testing,
    samples,
    scoring,
    submissions,
    synchronisation,
)

ROUTES = tuple(
    feature.routes
    for feature in (
        configuration,
        fixes,
        hover,
        inlay_hints,
        lenses,
        lifecycle,
        rubric_editing,
        rubric_testing,
        samples,
        scoring,
        submissions,
        synchronisation,
    )
)
