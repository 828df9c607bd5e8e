// Preloaded into nvcc's tools. cicc and gcc map their own heaps, and lose up to a fifth of their time to small pages on
// a kernel that gives huge ones only on request.
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static const size_t small_heap = 256 << 20;  // clearing huge pages would cost a short compile more than they save
static _Atomic size_t heap;

void* mmap(void* address, size_t size, int protection, int flags, int file, off_t offset) {
  void* mapped = (void*)syscall(SYS_mmap, address, size, protection, flags, file, offset);
  if (mapped != MAP_FAILED && (flags & ~MAP_NORESERVE) == (MAP_PRIVATE | MAP_ANONYMOUS) &&
      (heap += size) > small_heap) {
    madvise(mapped, size, MADV_HUGEPAGE);
  }
  return mapped;
}
