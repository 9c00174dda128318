"""Offline HTML pages for a run and for a graph."""
