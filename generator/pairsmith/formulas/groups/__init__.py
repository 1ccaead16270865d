"""Point formulas for G1 and G2 in each curve model, as routines."""
