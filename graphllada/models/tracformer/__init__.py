"""Tracformer (Liu et al., arXiv 2502.07616), alone and conditioned on a graph."""
