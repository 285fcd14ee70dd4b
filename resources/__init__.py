"""Icons, style, examples and the report template."""
