#include "regionkit/simd/dispatch.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <xsimd/config/xsimd_cpu_features_x86.hpp>

namespace regionkit::simd {
namespace {

std::atomic<Target> active{supported_targets().back()};

}  // namespace

std::vector<Target> supported_targets() {
  std::vector targets{Target::baseline};
#ifdef __x86_64__
  const xsimd::x86_cpu_features cpu;
  const bool avx2 = cpu.avx2() && cpu.bmi1() && cpu.bmi2() && cpu.popcnt();
  // xsimd does not ask for VL, but every processor with VBMI2 has it.
  const bool avx512 = cpu.avx512f() && cpu.avx512cd() && cpu.avx512dq() && cpu.avx512bw() &&
                      cpu.avx512ifma() && cpu.avx512vbmi() && cpu.avx512vbmi2();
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
