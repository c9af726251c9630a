"""Truncated power series in named markers: the public `Series`."""
