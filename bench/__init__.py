"""Benchmarks, and the clients that they share with the tests on kind."""
