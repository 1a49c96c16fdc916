"""What the browser starts. The launcher that `c2s browser install` wrote names the project."""

import sys

from .host import serve

if __name__ == "__main__":
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    serve(sys.argv[1], sys.stdin.buffer, answers)
