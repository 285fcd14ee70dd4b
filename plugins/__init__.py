"""The built-in methods. Imports between these files must be relative."""
