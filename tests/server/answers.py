"""Answers that the server's tests type. Most are to the slugify example, which is quick to run."""

from tests.support import EXAMPLES

GOOD = (EXAMPLES / "slugify" / "reference" / "slugify.py").read_text()
HASTY = (EXAMPLES / "slugify" / "answers" / "hasty" / "slugify.py").read_text()
WRONG = GOOD.replace('"-".join', '"+".join')
"""Only a run can tell it from `GOOD`."""
SPINNING = GOOD.replace("    if not", "    while text is not False:\n        pass\n    if not")
SLOW = WRONG.replace("    if not", "    sum(range(10_000_000))\n    if not")
UNSAFE_LOAD = '''import yaml


def slugify(text: str) -> str:
    """Return the words of a YAML string, joined by hyphens."""
    words = yaml.load(text, Loader=yaml.Loader)
    return "-".join(words.lower().split())
'''
GROWING = '''def slugify(text: str) -> str:
    """Return the words of the text, each with a hyphen after it."""
    slug = ""  # grows below
    for word in text.lower().split():
        slug += word + "-"
    return slug
'''
EVAL = GOOD.replace("text.lower()", "eval(text)")
