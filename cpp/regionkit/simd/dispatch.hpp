// Chooses, at run time, among the copies of a kernel that were compiled for each CPU target.
//
// A header declares a struct of function pointers. Its .kernel.cpp fills one in by specialising
// compiled<Kernels, Target::REGIONKIT_TARGET>(), and callers reach it through kernels<Kernels>().
// A .kernel.cpp keeps to raw pointers in an unnamed namespace: the linker may hand an inline
// function that was compiled for a wide target to baseline code, which crashes an older CPU.
#pragma once

#include <vector>

namespace regionkit::simd {

enum class Target { baseline, avx2, avx512 };

// The targets that this CPU can run, widest last.
std::vector<Target> supported_targets();

// The widest supported target, unless a test has chosen another.
Target active_target();
void set_active_target(Target target);

template <class Kernels, Target>
const Kernels& compiled();

template <class Kernels>
const Kernels& kernels() {
#ifdef __x86_64__
  const Target target = active_target();
  if (target == Target::avx512) return compiled<Kernels, Target::avx512>();
  if (target == Target::avx2) return compiled<Kernels, Target::avx2>();
#endif
  return compiled<Kernels, Target::baseline>();
}

}  // namespace regionkit::simd
