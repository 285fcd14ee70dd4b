"""Set everything up and run the tests. Arguments go to pytest."""

import sys

from environment import prepared_python, run

if __name__ == "__main__":
    run(prepared_python("dev"), "-m", "pytest", "-q", *(sys.argv[1:] or ["--numprocesses=2"]))
