"""Makes the base's gcc build for an older glibc and libstdc++ than the base has."""
