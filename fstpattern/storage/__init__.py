"""Versioned, checksummed, all-or-nothing files."""
