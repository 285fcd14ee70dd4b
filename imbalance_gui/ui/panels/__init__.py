"""The panels around the tabs. Each shows the state and reports what the user wants."""
