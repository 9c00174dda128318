"""Moved to `text`."""

from fstpattern.text.column_layout import Layout as Layout
