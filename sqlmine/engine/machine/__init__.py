"""Kernels as machine code, so that no run waits for numba to start or to compile.

When the package is built, `compiling.py` has numba compile each kernel for the types that
`signatures.py` reads from its annotations, and `store.py` keeps the code beside the kernel's
module. A run needs only `calling.py`, which loads that code with llvmlite.
"""
