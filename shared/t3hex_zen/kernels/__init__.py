"""The code that numba compiles. It allocates nothing and runs without the GIL."""
