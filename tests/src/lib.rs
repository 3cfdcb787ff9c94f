//! End-to-end tests, a scene renderer, a scorer and benchmarks.
