"""Moved."""

from genfunc.files.formats import bundled_path as bundled_path  # TEMP
