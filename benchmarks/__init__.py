"""Timings beside the tools that analysts would otherwise use. Run `python -m benchmarks`."""
