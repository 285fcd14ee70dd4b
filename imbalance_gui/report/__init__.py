"""The report: one printable page that needs no other file."""
