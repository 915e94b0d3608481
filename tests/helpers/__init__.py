"""What the tests share: independent answers, outside data, and ways to compare."""
