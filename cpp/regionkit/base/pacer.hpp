// Lets a long job be interrupted: runs a check, which may throw, after each stretch of work.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>

namespace regionkit {

class Pacer {
 public:
  explicit Pacer(std::function<void()> check) : check_(std::move(check)) {}

  // A step takes a few nanoseconds: a pair of boxes, a byte of text.
  void did(std::size_t steps) {
    if ((steps_ += steps) < stretch) return;
    steps_ = 0;
    check_();
  }

 private:
  static constexpr std::size_t stretch = 1 << 22;
  std::function<void()> check_;
  std::size_t steps_ = 0;
};

}  // namespace regionkit
