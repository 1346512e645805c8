"""Benchmarks. docs/performance.md says how to run each, and holds their figures."""
