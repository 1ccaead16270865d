"""Compiler and emulator drivers that test and measure an output folder."""
