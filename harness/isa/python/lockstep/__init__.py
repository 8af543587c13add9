"""Reference models in Python. docs/reference/python.md describes this interface."""

from .model import IllegalInstruction, Key, Model
from .space import Space
from .table import Operand, instruction

__all__ = ["IllegalInstruction", "Key", "Model", "Operand", "Space", "instruction"]
