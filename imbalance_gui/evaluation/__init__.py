"""Does balancing help? Models trained on balanced rows, and scored on real rows they never saw."""
