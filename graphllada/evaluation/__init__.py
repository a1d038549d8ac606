"""Scoring systems on data sets."""
