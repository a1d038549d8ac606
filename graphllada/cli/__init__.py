"""One thin module per command. Each imports torch only once it runs."""
