// Debian ships toml++ as a shared library only. This defines what is in that library.
#define TOML_HEADER_ONLY 0
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
