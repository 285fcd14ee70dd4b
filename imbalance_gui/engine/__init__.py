"""From a table and a recipe to a result, with no window."""
