"""Private. Reads an answer into what checks need, or says why it is void."""

from rubriclens.void.model import Void
from rubriclens.void.python import read_python

__all__ = ["Void", "read_python"]
