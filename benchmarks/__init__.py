"""Benchmarks of whole `c2s` processes. `docs/benchmarks.md` has the method and the figures."""
