"""Balance the classes of a spreadsheet without code."""

__version__ = "0.1.0"
