cmake_minimum_required(VERSION 3.20...4.1)
project(regionkit LANGUAGES CXX)

option(REGIONKIT_WERROR "Treat compiler warnings as errors" OFF)
option(REGIONKIT_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(NOT CMAKE_CROSSCOMPILING)
  set(interpreter Interpreter)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS ${interpreter} Development.Module)
find_package(pybind11 3 CONFIG REQUIRED)

# A fused multiply-add rounds differently, and results must be the same on every CPU.
set(options -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wpedantic -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  message(FATAL_ERROR "regionkit needs Clang: add \"C++ Clang tools for Windows\" in the Visual Studio Installer")
elseif(MSVC)  # clang-cl takes Clang's own options behind a prefix
  list(TRANSFORM options PREPEND "/clang:")
endif()
add_compile_options(${options})
if(REGIONKIT_WERROR)
  add_compile_options(-Werror)
endif()
if(REGIONKIT_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories(cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/*.cpp)
list(FILTER sources EXCLUDE REGEX "\\.kernel\\.cpp$")
pybind11_add_module(_core NO_EXTRAS ${sources})
include(cmake/simd.cmake)

install(TARGETS _core DESTINATION regionkit)
