"""The public classes. They read their arguments, and call on the folders below for the work."""
