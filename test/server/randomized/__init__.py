"""Random schemas and queries, and a naive evaluator that says what their answers must be."""
