#include "regionkit/proposals/features.hpp"

#include <algorithm>
#include <cmath>

#include "regionkit/proposals/logarithm.hpp"

namespace regionkit::proposals {
namespace {

using std::int32_t;
using std::size_t;

constexpr float least_share = 1.0f / 128;  // of the photo: smaller boxes are all judged alike

// Cues are taken at half size, or at full size in a thumbnail.
ByteImage cues_of(ByteView pixels) {
  const double side = std::sqrt(pixels.pixels());
  const double factor = std::max(std::min(side / 100, 2.0), side / 1000);
  return cues(converted(shrink(pixels, factor), ColorSpace::lab));
}

// The square of a distance in colour.
float difference(const Cues& a, const Cues& b) {
  const auto squared = [&](Cue c) { return (a[c] - b[c]) * (a[c] - b[c]); };
  return squared(lightness) + 4 * (squared(red) + squared(yellow));
}

float contrast(float squared_distance) { return approx_log2(16 + squared_distance) / 2 - 4.5f; }

// The cues in and around a box.
struct Surroundings {
  Surroundings(const CueTable& table, const Box<float>& box) {
    // Moves each side out by a share of the box's size, and by some pixels.
    const auto grown = [&](float share, float pixels) {
      const auto place = [](float at, int32_t size) {
        return std::clamp(static_cast<int32_t>(at + 0.5f), 0, size);
      };
      const float dx = share * box.width() + pixels, dy = share * box.height() + pixels;
      return Box<int32_t>{place(box.x1 - dx, table.width), place(box.y1 - dy, table.height),
                          place(box.x2 + dx, table.width), place(box.y2 + dy, table.height)};
    };
    const auto means = [&](const Box<int32_t>& of) { return table.centred_means(table.sums(of)); };
    const Box<int32_t> own = grown(0, 0), outer = grown(0.2f, 2), core = grown(-0.22f, 0.4f);
    const CueTable::Sums within = table.sums(own);
    inside = table.centred_means(within);
    middle = means(core);
    around = table.centred_means(table.sums(outer) - within);
    rim = table.centred_means(within - table.sums(grown(-0.08f, -0.4f)));
    halo = table.centred_means(table.sums(grown(0.06f, 2.5f)) - table.sums(grown(0, 1)));
    corners =
        table.centred_means(within - table.sums({own.x1, core.y1, own.x2, core.y2}) -
                            (table.sums({core.x1, own.y1, core.x2, own.y2}) - table.sums(core)));
    sides = {means({outer.x1, own.y1, own.x1, own.y2}), means({own.x2, own.y1, outer.x2, own.y2}),
             means({own.x1, outer.y1, own.x2, own.y1}), means({own.x1, own.y2, own.x2, outer.y2})};
  }

  Cues inside, middle, corners, around;
  Cues rim, halo;  // thin rings just inside and just outside
  std::array<Cues, 4> sides;
};

}  // namespace

FeatureMaker::FeatureMaker(ByteView pixels, const Box<int32_t>& frame, Shape photo)
    : table_(cues_of(pixels)),
      frame_(frame),
      photo_(photo),
      log_scale_(approx_log2(frame.area() / pixels.pixels())) {}

Features FeatureMaker::of(const Candidate& candidate) const {
  const Box<int32_t>& box = candidate.box;
  const float across = 1.0f * table_.width / frame_.width();
  const float down = 1.0f * table_.height / frame_.height();
  const auto [inside, middle, corners, around, rim, halo, sides] =
      Surroundings(table_, {(box.x1 - frame_.x1) * across, (box.y1 - frame_.y1) * down,
                            (box.x2 - frame_.x1) * across, (box.y2 - frame_.y1) * down});
  const auto [left, right] =
      std::minmax({difference(middle, sides[0]), difference(middle, sides[1])});
  const auto [top, bottom] =
      std::minmax({difference(middle, sides[2]), difference(middle, sides[3])});
  const auto colourfulness = [&](const Cues& of) {
    return std::abs(of[red] + table_.overall[red] - 128) +
           std::abs(of[yellow] + table_.overall[yellow] - 128);
  };

  const float area = box.area(), per_vote = 1 / candidate.votes, log_trees = approx_log2(trees_);
  const float share = std::max(area / photo_.width / photo_.height, least_share);
  const float prominence = approx_log2(share / least_share) / 4;
  const float aspect = approx_log2(1.0f * box.width() / box.height());
  const int on_edge =
      (box.x1 == 0) + (box.y1 == 0) + (box.x2 == photo_.width) + (box.y2 == photo_.height);
  return {1,
          candidate.outline * 6 - 3,
          candidate.fill * 5 - 2.5f,
          approx_log2(candidate.raggedness) * 2 - 1,
          candidate.on_edge * 6,
          candidate.seam * 4 - 2,
          candidate.outlines * per_vote * 6 - 3,
          candidate.fills * per_vote * 5 - 2.5f,
          candidate.remaining * per_vote / 2,
          candidate.resolution * per_vote / 2 - 4,
          (approx_log2(candidate.votes) - log_trees) / 2 + 1.5f,
          approx_log2(0.25f + candidate.formed) - log_trees / 2 + 3,
          candidate.survival / (candidate.formed + 0.5f),
          (approx_log2(area) - log_scale_) / 3 - 3.5f,
          prominence,
          aspect,
          std::abs(aspect) - 0.7f,
          std::abs(1.0f * (box.x1 + box.x2) / photo_.width - 1) * prominence * 2,
          (1.0f * (box.y1 + box.y2) / photo_.height - 1) * prominence * 2,
          1.0f * on_edge,
          contrast(difference(middle, around)),
          contrast(std::min(left, top)),
          contrast(std::min({std::max(left, top), right, bottom})),
          contrast(std::max(right, bottom)),
          contrast(difference(rim, halo)),
          contrast(difference(corners, around)),
          contrast(difference(sides[0], sides[1])),
          (middle[lightness] - around[lightness]) / 40,
          (middle[red] - around[red]) / 8,
          (middle[yellow] - around[yellow]) / 10,
          (colourfulness(middle) - colourfulness(around)) / 12,
          inside[darkness] / 60,
          around[darkness] / 60,
          inside[contour] / 25,
          middle[contour] / 30,
          around[contour] / 25,
          inside[slant] / 10,
          middle[slant] / 12,
          around[slant] / 10,
          inside[upright] / 20,
          inside[detail] / 20,
          middle[detail] / 25,
          around[detail] / 20,
          std::min({sides[0][detail], sides[1][detail], sides[2][detail], sides[3][detail]}) / 20,
          (rim[detail] - halo[detail]) / 12,
          (rim[contour] - halo[contour]) / 25,
          std::clamp(approx_log2(1.0f * photo_.width * photo_.height) - 18.5f, -1.0f, 1.5f)};
}

std::vector<float> FeatureMaker::odds(const std::vector<Candidate>& candidates,
                                      const Network& network) const {
  std::vector<float> result(candidates.size());
  std::array<Features, 64> rows;
  for (size_t start = 0; start < candidates.size(); start += rows.size()) {
    const size_t count = std::min(rows.size(), candidates.size() - start);
    for (size_t i = 0; i < count; ++i) rows[i] = of(candidates[start + i]);
    simd::kernels<simd::NetworkKernels>().predict(network, rows[0].data(), count, &result[start]);
  }
  std::ranges::transform(result, result.begin(), approx_exp2);
  return result;
}

}  // namespace regionkit::proposals
