"""A simulated project with nightly builds. The same size and seed give the same bytes.

Its logs come from a few templates, so it measures load, and says nothing of the rules' accuracy.
"""
from .builds import Fleet, write_parts
from .history import write_history
from .plan import SIZES, Size

__all__ = ["Fleet", "SIZES", "Size", "write_history", "write_parts"]
