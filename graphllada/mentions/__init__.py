"""Finding a graph's nodes in a text."""
