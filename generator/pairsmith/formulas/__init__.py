"""Towers, points, lines, Miller loops and final exponentiations, as the papers write them."""
