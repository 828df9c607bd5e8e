// The libelf.a of elfutils 0.192, which Debian 13 has, calls these and lacks them. Each takes a tree of tsearch().
#include <search.h>

extern "C" {

[[gnu::weak]] void eu_search_tree_init(void** root) { *root = nullptr; }

[[gnu::weak]] void eu_search_tree_fini(void** root, void (*free_node)(void*)) { tdestroy(*root, free_node); }
}
