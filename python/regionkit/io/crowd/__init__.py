"""Reading a crowd's boxes from tables and labelling tools, and writing their consensus."""

from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.reading import read_crowd
from regionkit.io.crowd.writing import write_table

__all__ = ["Crowd", "read_crowd", "write_table"]
