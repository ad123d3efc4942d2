"""Reads a Python answer."""

from rubriclens.analyzers.python import Module
from rubriclens.checks import Miss
from rubriclens.rubric.model import Prompt
from rubriclens.source import Answer
from rubriclens.void.model import Void, absence


def read_python(prompt: Prompt, answer: Answer) -> Module | Void:
    source = answer.files.get(prompt.files[0])
    if source is None:
        return Void("missing_file", absence(answer, prompt.files[0]))
    try:
        return Module(source, prompt.function, prompt.given)
    except SyntaxError as error:
        return Void("syntax_error", Miss(source.line_span(error.lineno or 1), error.msg, "Mend the syntax."))
