#include "regionkit/simd/dispatch.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>

namespace regionkit::simd {
namespace {

std::atomic<Target> active{supported_targets().back()};

}  // namespace

std::vector<Target> supported_targets() {
  std::vector targets{Target::baseline};
#ifdef __x86_64__
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512ifma") &&
                      __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
  if (avx2) targets.push_back(Target::avx2);
  if (avx2 && avx512) targets.push_back(Target::avx512);
#endif
  return targets;
}

Target active_target() { return active.load(std::memory_order_relaxed); }

void set_active_target(Target target) {
  const auto targets = supported_targets();
  if (std::find(targets.begin(), targets.end(), target) == targets.end()) {
    throw std::invalid_argument("this CPU cannot run that SIMD target");
  }
  active = target;
}

}  // namespace regionkit::simd
