#include "regionkit/consensus/scored.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "regionkit/consensus/score_clustering.hpp"

namespace regionkit::consensus {
namespace {

// Equal scores go by position, so the order of rows cannot matter.
constexpr auto by_label_then_score = [](const Detection& a, const Detection& b) {
  if (a.label != b.label) return a.label < b.label;
  if (a.score != b.score) return a.score > b.score;
  return std::tie(a.box.x1, a.box.y1, a.box.x2, a.box.y2, a.model) <
         std::tie(b.box.x1, b.box.y1, b.box.x2, b.box.y2, b.model);
};

class Fuser {
 public:
  Fuser(const Crowd& crowd, const Scoring& scoring, Pacer& pacer)
      : crowd_(crowd),
        scoring_(scoring),
        pacer_(pacer),
        clustering_(Anchor::mean, scoring.min_iou, pacer),
        last_vote_(crowd.person_count, none) {
    result.group_of_row.assign(crowd.boxes.size(), none);
    result.boxes.reserve(crowd.boxes.size());
    result.verdicts.reserve(crowd.boxes.size());
  }

  // Returns the number of viewers. In an anonymous crowd, its largest group stands for them.
  std::int32_t add_image(std::int32_t image, std::span<const std::int32_t> rows,
                         std::int32_t models, double total_weight) {
    read_detections(rows);
    const std::span<const Cluster> clusters = clustering_(detections_);
    std::int32_t viewers = models;
    ranked_.clear();
    for (const Cluster& cluster : clusters) {
      if (cluster.size > max_cluster) throw TooManyOverlaps(cluster_too_large(), image);
      ranked_.push_back({fused_score(cluster, models, total_weight), &cluster});
      if (crowd_.anonymous()) viewers = std::max(viewers, cluster.size);
    }
    std::sort(ranked_.begin(), ranked_.end(), [](const Ranked& a, const Ranked& b) {
      return a.confidence != b.confidence ? a.confidence > b.confidence : a.cluster < b.cluster;
    });
    for (const Ranked& ranked : ranked_) add_group(image, ranked, viewers);
    return viewers;
  }

  Consensus result;

 private:
  struct Ranked {
    double confidence;
    const Cluster* cluster;
  };

  void read_detections(std::span<const std::int32_t> rows) {
    detections_.clear();
    for (const std::int32_t row : rows) {
      const Box<double> box = upright(crowd_.boxes[row]);
      if (!has_area(box) || scoring_.scores[row] < scoring_.min_score) continue;
      const std::int32_t model = crowd_.anonymous() ? 0 : crowd_.people[row];
      const double label = crowd_.labels.empty() ? none : crowd_.labels[row];
      detections_.push_back(
          {box, scoring_.scores[row] * scoring_.weights[model], label, model, row});
    }
    std::sort(detections_.begin(), detections_.end(), by_label_then_score);
  }

  void add_group(std::int32_t image, const Ranked& ranked, std::int32_t viewers) {
    const auto group = static_cast<std::int32_t>(result.verdicts.size());
    votes_.clear();
    clustering_.for_each_member(*ranked.cluster, [&](std::int32_t member) {
      const Detection& detection = detections_[member];
      result.group_of_row[detection.row] = group;
      if (crowd_.anonymous() || std::exchange(last_vote_[detection.model], group) != group) {
        votes_.push_back({detection.box, detection.model, none, detection.row});
      }
    });
    Verdict& verdict = result.verdicts.emplace_back();
    verdict.image = image;
    verdict.label = static_cast<std::int32_t>(detections_[ranked.cluster->leader].label);
    verdict.label_share = verdict.label == none ? not_a_number : 1;
    verdict.label_agreement = 1;
    verdict.votes = static_cast<std::int32_t>(votes_.size());
    verdict.support = verdict.votes / static_cast<double>(viewers);
    verdict.agreement = mean_pairwise_iou(votes_);
    verdict.confidence = ranked.confidence;
    verdict.kept =
        verdict.support >= scoring_.min_support && verdict.confidence >= scoring_.min_confidence;
    result.boxes.push_back(ranked.cluster->box);
    pacer_.did(votes_.size() * votes_.size());
  }

  const Crowd& crowd_;
  const Scoring& scoring_;
  Pacer& pacer_;
  ScoreClustering clustering_;
  std::vector<std::int32_t> last_vote_;  // the latest group that each model is in
  std::vector<Detection> detections_;
  std::vector<Ranked> ranked_;
  std::vector<Annotation> votes_;
};

}  // namespace

Consensus fuse_scored(const Crowd& crowd, const Scoring& scoring, Pacer& pacer) {
  const bool has_viewings = !crowd.seen_images.empty();
  Lists<std::int32_t> rows, viewers;
  sort_positions(crowd.images, crowd.image_count, rows);
  if (has_viewings) viewers = list_viewers(crowd, rows);
  auto models = static_cast<std::int32_t>(scoring.weights.size());
  double total_weight = std::accumulate(scoring.weights.begin(), scoring.weights.end(), 0.0);

  Fuser fuser(crowd, scoring, pacer);
  std::vector<std::int32_t> viewer_counts(crowd.image_count);
  for (std::int32_t image = 0; image < crowd.image_count; ++image) {
    if (has_viewings) {
      models = static_cast<std::int32_t>(viewers[image].size());
      total_weight = 0;
      for (const std::int32_t model : viewers[image]) total_weight += scoring.weights[model];
    }
    viewer_counts[image] = fuser.add_image(image, rows[image], models, total_weight);
  }
  fuser.result.images = rank_images(viewer_counts, fuser.result.verdicts, true);
  return std::move(fuser.result);
}

}  // namespace regionkit::consensus
