#include "regionkit/foreground/hce/skeleton.hpp"

#include <algorithm>

#include "regionkit/foreground/kernels/thinning.hpp"

namespace regionkit::foreground {
namespace {

constexpr int rows = simd::thinning_rows;

// A thick object takes hundreds of passes, so each looks only at the tiles where something has just
// changed. Tiles run down each column of words, inside a frame of empty tiles.
class Thinning {
 public:
  explicit Thinning(const BitMap& map)
      : tiles_down_((map.height() + rows - 1) / rows + 2),
        last_pass_((map.words() + 2) * tiles_down_, -1),
        words_(last_pass_.size() * rows) {
    for (std::ptrdiff_t i = 0; i < map.words(); ++i) {
      for (std::ptrdiff_t y = 0; y < map.height(); ++y) {
        if ((word(y, i) = map.row(y)[i])) wake(&word(y, i) - words_.data(), 1);
      }
    }
  }

  std::uint64_t& word(std::ptrdiff_t y, std::ptrdiff_t i) {
    return words_[(i + 1) * stride() + rows + y];
  }

  void run(Pacer& pacer) {
    const auto& kernels = simd::kernels<simd::ThinningKernels>();
    std::vector<Change> changes(awake_.size() + 1);
    for (int pass = 0; !awake_.empty(); ++pass) {
      // A pass sees the map as the last one left it, so nothing is removed until all is found.
      Change* end = changes.data();
      for (const std::ptrdiff_t at : awake_) {
        end->at = at;
        end->columns = kernels.removed[pass % 2](&words_[at], stride(), end->removed);
        end += end->columns != 0;
      }
      pacer.did(awake_.size() * rows);
      std::for_each(changes.data(), end, [&](const Change& change) { apply(change, pass + 2); });
      std::erase_if(awake_, [&](std::ptrdiff_t at) {
        int& last = last_pass_[at / rows];
        return (last = last > pass ? last : -1) < 0;
      });
    }
  }

 private:
  struct Change {
    std::ptrdiff_t at;  // the tile's first word
    std::uint64_t columns, removed[rows];
  };

  std::ptrdiff_t stride() const { return tiles_down_ * rows; }

  // Has the tile around a word looked at until a pass.
  void wake(std::ptrdiff_t at, int until) {
    if (last_pass_[at / rows] < 0) awake_.push_back(at / rows * rows);
    last_pass_[at / rows] = until;
  }

  void apply(const Change& change, int until) {
    for (int y = 0; y < rows; ++y) words_[change.at + y] &= ~change.removed[y];
    // A tile needs another look only if it has pixels next to those that went.
    const auto wake_beside = [&](std::ptrdiff_t at, std::uint64_t gone) {
      if (gone & 1 && words_[at - stride()] >> 63) wake(at - stride(), until);
      if (gone >> 63 && words_[at + stride()] & 1) wake(at + stride(), until);
    };
    const std::ptrdiff_t above = change.at - 1, below = change.at + rows;
    wake(change.at, until);
    if (change.removed[0] && words_[above]) wake(above, until);
    if (change.removed[rows - 1] && words_[below]) wake(below, until);
    if (change.columns & 1 || change.columns >> 63) {
      for (std::ptrdiff_t at = above; at <= below; ++at) wake_beside(at, change.columns);
    }
  }

  std::ptrdiff_t tiles_down_;
  std::vector<int> last_pass_;  // that must look at each tile; -1 for a tile that is asleep
  std::vector<std::uint64_t> words_;
  std::vector<std::ptrdiff_t> awake_;
};

}  // namespace

BitMap skeleton(const BitMap& map, Pacer& pacer) {
  Thinning thinning(map);
  thinning.run(pacer);
  return shaped_like(map, [&](auto y, auto i) { return thinning.word(y, i); });
}

}  // namespace regionkit::foreground
