#pragma once

namespace regionkit::foreground {

// e^x for x up to 0, by its series: the C library's last digit depends on the CPU.
constexpr double exponential(double x) {
  if (x < -1) {
    const double root = exponential(x / 2);
    return root * root;
  }
  double sum = 1;
  for (int term = 18; term > 0; --term) sum = 1 + x / term * sum;
  return sum;
}

}  // namespace regionkit::foreground
