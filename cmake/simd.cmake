# Compiles every *.kernel.cpp once per CPU target, and links the copies into _core.

execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
          "from importlib.util import find_spec; print(*find_spec('pythran').submodule_search_locations)"
  OUTPUT_VARIABLE pythran_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_path(XSIMD_INCLUDE_DIR xsimd/xsimd.hpp HINTS "${pythran_folder}" REQUIRED)

set_property(SOURCE cpp/regionkit/simd/dispatch.cpp PROPERTY INCLUDE_DIRECTORIES "${XSIMD_INCLUDE_DIR}")

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS cpp/regionkit/*.kernel.cpp)

function(add_simd_target name)
  add_library(simd_${name} OBJECT ${kernels})
  target_include_directories(simd_${name} SYSTEM PRIVATE "${XSIMD_INCLUDE_DIR}")
  target_compile_definitions(simd_${name} PRIVATE REGIONKIT_TARGET=${name})
  target_compile_options(simd_${name} PRIVATE ${ARGN})
  target_link_libraries(_core PRIVATE simd_${name})
endfunction()

# Baseline is linked first, so it supplies any inline function that the targets share.
add_simd_target(baseline)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" REGIONKIT_X86_64)
if(REGIONKIT_X86_64)
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  add_simd_target(avx2 ${avx2})
  add_simd_target(avx512 ${avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl
                  -mavx512ifma -mavx512vbmi -mavx512vbmi2)
endif()
