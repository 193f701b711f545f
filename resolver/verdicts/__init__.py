"""Explains an evaluation: reasons, citations, the answer, and the nearest change that flips it."""
