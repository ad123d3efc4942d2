import re

from tests.support import ROOT


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, and so on Debian 12, `(?:x)*+` matches wrongly. `(?>(?:x)*)` means the same, and works."""
    sources = [path for folder in ("scoring", "server") for path in (ROOT / folder).rglob("*.py")]
    assert [
        path.name for path in sources if re.search(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+", path.read_text("utf-8"))
    ] == []
