"""GSP's counting step: plain loops over arrays, which numba compiles unless the job is small."""
