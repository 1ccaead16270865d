"""Engines that run whole procedures in vector lanes, beside a target's scalar kernels."""
