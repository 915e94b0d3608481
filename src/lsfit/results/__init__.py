"""The fit classes. Each figure is an exact formula, rounded once, on first use."""
