#include "regionkit/surfaces/regions.hpp"

#include "regionkit/base/buffer.hpp"
#include "regionkit/surfaces/kernels/rows.hpp"

namespace regionkit::surfaces {
namespace {

class RowReader {
 public:
  RowReader(const Labels& labels, Index shape)
      : labels_(labels),
        width_(shape[2]),
        item_shift_(std::countr_zero(labels.item_bytes)),
        split_(simd::kernels<simd::RowKernels>().split[item_shift_]),
        last_row_(std::max<std::ptrdiff_t>(labels.plane_stride * (shape[0] - 1), 0) +
                  std::max<std::ptrdiff_t>(labels.row_stride * (shape[1] - 1), 0)),
        found_(width_) {
    const auto zero = members_of(0);
    skips_zero_ = zero.size() == 1 && zero[0].region == no_region;
  }

  // Calls add(region, word, bits), in the order of the words. Returns false for an unknown value.
  template <class Add>
  bool read(std::ptrdiff_t z, std::ptrdiff_t y, Add add) {
    const std::ptrdiff_t start = z * labels_.plane_stride + y * labels_.row_stride;
    const std::size_t readable = width_ + ((last_row_ - start) >> item_shift_);
    const std::size_t count =
        split_({labels_.data + start, width_, readable, skips_zero_}, found_.begin());
    for (const auto& [value, bits, word] : std::span(found_.begin(), count)) {
      auto& [known, members] = recent_[value % recent_.size()];
      if (known != value || members.empty()) members = members_of(known = value);
      if (members.empty()) return false;
      for (const Member& member : members) add(member.region, word, bits);
    }
    return true;
  }

 private:
  std::span<const Member> members_of(std::uint64_t stored) const {
    auto value = static_cast<std::int64_t>(stored);
    const std::size_t spare_bits = 64 - 8 * labels_.item_bytes;
    if (labels_.items == Items::flags) value = stored != 0;
    if (labels_.items == Items::signed_integers) value = value << spare_bits >> spare_bits;
    if (labels_.items == Items::unsigned_integers && value < 0) return {};
    const auto is_before = [](Member a, Member b) { return a.value < b.value; };
    const auto found = std::equal_range(labels_.members.begin(), labels_.members.end(),
                                        Member{value, 0}, is_before);
    return {found.first, found.second};
  }

  const Labels& labels_;
  std::size_t width_;
  int item_shift_;
  std::size_t (*split_)(const simd::LabelRow&, simd::LabelBits*);
  std::ptrdiff_t last_row_;  // where the row that is highest in memory starts
  Buffer<simd::LabelBits> found_;
  bool skips_zero_;
  std::array<std::pair<std::uint64_t, std::span<const Member>>, 256> recent_{};
};

}  // namespace

std::optional<std::vector<Region>> find_regions(const Labels& pred, const Labels& truth,
                                                Index shape, std::size_t first, std::size_t end,
                                                Pacer& pacer) {
  std::vector<Region> regions(end - first);
  const std::size_t most_strips = (1 << 16) + shape[0] * shape[1] * shape[2] / 48;
  std::size_t strip_count = 0;
  const auto add = [&](Strips Region::* side, std::int64_t region, Index place,
                       std::uint64_t bits) {
    if (region < std::int64_t(first) || region - first >= regions.size() || !bits) return;
    Strips& strips = regions[region - first].*side;
    if (!strips.empty() && strips.back().place() == place) {
      strips.back().bits |= bits;
    } else {
      strips.push_back(strip_at(place, bits));
      ++strip_count;
    }
  };

  RowReader pred_rows(pred, shape), true_rows(truth, shape);
  std::vector<std::uint64_t> void_bits((shape[2] + 63) / 64);
  for (std::ptrdiff_t z = 0; z < shape[0]; ++z) {
    for (std::ptrdiff_t y = 0; y < shape[1]; ++y) {
      bool has_void = false;
      const auto add_true = [&](std::int64_t region, std::ptrdiff_t word, std::uint64_t bits) {
        if (region != void_region) return add(&Region::truth, region, {z, y, word}, bits);
        void_bits[word] |= bits;
        has_void = true;
      };
      const auto add_pred = [&](std::int64_t region, std::ptrdiff_t word, std::uint64_t bits) {
        add(&Region::pred, region, {z, y, word}, bits & ~void_bits[word]);
      };
      if (!true_rows.read(z, y, add_true) || !pred_rows.read(z, y, add_pred)) return {};
      if (has_void) std::ranges::fill(void_bits, 0);

      for (; strip_count > most_strips && regions.size() > 1; regions.pop_back()) {
        strip_count -= regions.back().pred.size() + regions.back().truth.size();
      }
      pacer.did(void_bits.size());
    }
  }
  return regions;
}

}  // namespace regionkit::surfaces
