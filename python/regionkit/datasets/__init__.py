"""Whole-folder runs: the one runner, and the job that each domain gives it."""
