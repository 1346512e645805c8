"""The search itself, compiled. Inner loops multiply by a condition to avoid a branch."""
