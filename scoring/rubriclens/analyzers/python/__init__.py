"""Private. One parse and one walk of a Python answer, with its names resolved, shared by every check."""

from rubriclens.analyzers.python.index import FUNCTIONS, Function
from rubriclens.analyzers.python.module import UNKNOWN, Module
from rubriclens.analyzers.python.scopes import Binding, Scope

__all__ = ["FUNCTIONS", "UNKNOWN", "Binding", "Function", "Module", "Scope"]
