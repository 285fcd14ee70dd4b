"""The Columns tab: roles, rules, and real against new values."""
