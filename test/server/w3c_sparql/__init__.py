"""The parts of the runner for the W3C SPARQL test suites."""
