// For .kernel.cpp files only.
#pragma once

#include <cstdint>

// GCC 12 warns about its own AVX-512 header, from which xsimd takes undefined vectors.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

// The processor's own prefetching stops at each page, and at each turn between arrays.
[[maybe_unused]] static void fetch_ahead(const void* now, std::size_t bytes = 4096) {
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(now) + bytes));
}

#if XSIMD_WITH_AVX512VBMI2
// Moves the chosen bytes to the front. xsimd's form zeroes the rest, and on AMD processors then
// waits for whatever last wrote the same register.
[[maybe_unused]] static __m512i chosen_bytes(__m512i bytes, std::uint64_t chosen) {
  return _mm512_mask_compress_epi8(bytes, chosen, bytes);
}
#endif

// Makes a table the one that kernels<Kernels>() finds for the target being compiled.
#define REGIONKIT_PROVIDE(Kernels, ...)                          \
  template <>                                                    \
  const Kernels& compiled<Kernels, Target::REGIONKIT_TARGET>() { \
    static constexpr Kernels provided = __VA_ARGS__;             \
    return provided;                                             \
  }
