"""The worked examples of docs/rubric-files.md: under each heading, files that are named above their code blocks."""

import re

from tests.support import ROOT

PAGE = (ROOT / "docs" / "rubric-files.md").read_text("utf-8")
_FILE = re.compile(r"^`([\w./]+)`:\n\n```\w+\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_SECTIONS = {section.partition("\n")[0]: dict(_FILE.findall(section)) for section in PAGE.split("\n### ")}
DOC_EXAMPLES = {heading: files for heading, files in _SECTIONS.items() if files}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8", newline="")
    return folder / "rubriclens.yaml"
