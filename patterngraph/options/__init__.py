"""What a caller may ask for. It imports neither NumPy nor Numba."""
