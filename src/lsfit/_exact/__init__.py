"""Exact numbers: one at a time, or a column of them; and the limits on their size."""
