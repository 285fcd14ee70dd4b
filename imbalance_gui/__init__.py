"""Balance the classes of a spreadsheet without code."""
