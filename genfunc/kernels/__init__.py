"""Exact arithmetic on truncated polynomials and long integers."""
