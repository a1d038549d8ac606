"""A reader for each input format. `reading.read_graphs` chooses among them."""
