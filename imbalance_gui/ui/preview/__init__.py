"""The before and after scatter plots."""
