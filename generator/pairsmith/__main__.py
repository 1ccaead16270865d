"""`python -m pairsmith` is the same as `gen`."""

from pairsmith.cli.main import main

main()
