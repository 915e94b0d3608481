"""Speed, memory and accuracy, measured beside the peers. See tests/run.py."""
