"""Triples, their readers, names for nodes, cutting and PyG data."""
