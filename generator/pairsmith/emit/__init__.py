"""The C printers and the output folder."""
