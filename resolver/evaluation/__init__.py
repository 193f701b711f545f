"""Evaluates facts and findings on demand, in three-valued logic, and keeps a trace."""
