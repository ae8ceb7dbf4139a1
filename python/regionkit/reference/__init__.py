"""Plain Python and NumPy versions of each core, written for reading and for checking."""
