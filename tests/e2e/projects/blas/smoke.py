import blas_dot

assert blas_dot.sum_of_squares(1000) == 1000 * 1001 * 2001 // 6
