// Preloaded into nvcc's tools. cicc and gcc map their own heaps, and lose up to a fifth of their time to small pages on
// a kernel that gives huge ones only on request.
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void* mmap(void* address, size_t size, int protection, int flags, int file, off_t offset) {
  void* mapped = (void*)syscall(SYS_mmap, address, size, protection, flags, file, offset);
  if (mapped != MAP_FAILED && (flags & ~MAP_NORESERVE) == (MAP_PRIVATE | MAP_ANONYMOUS)) {
    madvise(mapped, size, MADV_HUGEPAGE);
  }
  return mapped;
}
