"""Graphs in, checked texts out."""
