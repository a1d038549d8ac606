"""Pages for reviewing a run."""
