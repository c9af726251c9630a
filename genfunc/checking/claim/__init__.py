"""Checking a claimed count, and looking for the classic slip that would give it."""
