"""Graph-LLaDA and its parts."""
