"""The code that runs beside an answer, in any interpreter from 3.11 on.

It imports nothing else of ours, and only relatively, because `boot.py` loads it under another name. It reports what
it observed, and is never told what was expected. Paths are plain strings here: every page of memory that a
forked child touches has to be copied, and pathlib touches many.
"""
