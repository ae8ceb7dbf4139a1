// For .kernel.cpp files only.
#pragma once

// GCC 12 warns about its own AVX-512 header, from which xsimd takes undefined vectors.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

// Makes a table the one that kernels<Kernels>() finds for the target being compiled.
#define REGIONKIT_PROVIDE(Kernels, ...)                          \
  template <>                                                    \
  const Kernels& compiled<Kernels, Target::REGIONKIT_TARGET>() { \
    static constexpr Kernels provided = __VA_ARGS__;             \
    return provided;                                             \
  }
