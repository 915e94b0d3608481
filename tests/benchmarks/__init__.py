"""Speed, memory and accuracy, measured beside the peers. See tests/run.py."""

import sys

from helpers.shared_data import Absent


def run_parts(parts):
    """Run the parts that the command line names, or else all."""
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"no part is called {unknown.pop()!r}: choose from {', '.join(parts)}")
    for name, part in parts.items():
        if name in (sys.argv[1:] or parts):
            try:
                part()
            except Absent as reason:
                print(f"\nSkipped the part {name!r}: {reason}.")
