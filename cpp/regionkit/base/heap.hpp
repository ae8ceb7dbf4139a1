#pragma once

#include <cstdlib>
#include <mutex>

namespace regionkit {

// glibc returns free memory to the system beyond twice the largest block that has been freed, so
// each image would fault its buffers in again. Freeing one large block raises that threshold.
inline void keep_freed_memory() {
  static std::once_flag once;
  std::call_once(once, [] {
    void* volatile block = std::malloc(24 << 20);
    std::free(block);
  });
}

}  // namespace regionkit
