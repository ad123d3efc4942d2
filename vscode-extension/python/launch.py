"""Start the bundled language server: `python -I -S launch.py CACHE_FOLDER`.

Those flags keep the workspace, the environment and the interpreter's own packages off the import path.
"""

import os
import runpy
import sys
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent.parent / "bundled"

if __name__ == "__main__":
    cache_folder = sys.argv.pop()
    # Byte code goes beside the bundle where it can, so that the processes that run answers find it too.
    if not os.access(BUNDLE, os.W_OK):
        sys.pycache_prefix = cache_folder
    sys.path.append(str(BUNDLE))
    runpy.run_module("rubriclens_lsp", run_name="__main__", alter_sys=True)
