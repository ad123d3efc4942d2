"""YAML and JSON config files, read once, with the place of every key and value."""

from rubriclens.analyzers.config.files import Config, ConfigFile
from rubriclens.analyzers.config.tree import ListNode, MapNode, Member, Node, Scalar

__all__ = ["Config", "ConfigFile", "ListNode", "MapNode", "Member", "Node", "Scalar"]
