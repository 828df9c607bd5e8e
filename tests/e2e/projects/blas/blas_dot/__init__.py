from ._C import sum_of_squares  # noqa: F401
