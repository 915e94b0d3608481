"""The public classes. They read their arguments, and call on the folders below for the work.

What an ordinary fit does not need is imported on first use, to keep `import lsfit` quick.
"""
