"""Examples, the masked diffusion objective and the two stages."""
