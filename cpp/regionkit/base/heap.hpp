#pragma once

#include <cstdlib>
#include <mutex>

namespace regionkit {

// glibc returns freed memory to the system beyond twice the largest block that it has seen freed,
// and faulting it in again for each image can double the time. So it is shown one large block.
inline void keep_freed_memory() {
  static std::once_flag once;
  std::call_once(once, [] {
    void* volatile block = std::malloc(24 << 20);
    std::free(block);
  });
}

}  // namespace regionkit
