// Masks are long runs of one value, so all counting is done a run at a time. This finds the runs,
// one block after another, whatever the type of the labels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "regionkit/simd/labels.hpp"

namespace regionkit::semantic {

using simd::block_size;
using simd::Classes;
using simd::LabelType;

// Borrowed labels, contiguous and aligned.
class Labels {
 public:
  Labels(const void* data, std::size_t size, LabelType type)
      : Labels(data, size, &simd::kernels<simd::LabelKernels>().readers[static_cast<int>(type)]) {}

  std::size_t size() const { return size_; }

  // Up to `most` labels from `first` on.
  Labels slice(std::size_t first, std::size_t most) const {
    return {static_cast<const char*>(data_) + first * reader_->bytes, std::min(most, size_ - first),
            reader_};
  }

  void mark_changes(std::uint64_t* changes) const { reader_->mark_changes(data_, size_, changes); }

  void gather(const std::uint16_t* at, std::size_t count, std::int64_t* values) const {
    reader_->gather(data_, at, count, values);
  }

  // The labels at `at`, copied into `room`.
  Labels pick(const std::uint16_t* at, std::size_t count, void* room) const {
    reader_->pick(data_, at, count, room);
    return {room, count, reader_};
  }

  void classify(Classes classes, std::uint16_t* codes) const {
    reader_->classify(data_, size_, classes, codes);
  }

 private:
  Labels(const void* data, std::size_t size, const simd::LabelReader* reader)
      : data_(data), size_(size), reader_(reader) {}

  const void* data_;
  std::size_t size_;
  const simd::LabelReader* reader_;
};

// The stretches of a block in which none of some label arrays changes.
struct Runs {
  std::size_t count;
  std::uint16_t starts[block_size + simd::list_slack];

  // The blocks have one size, from 1 to block_size. With more than `most` runs, only `count` is
  // set.
  template <class... More>
  Runs(std::size_t most, Labels block, More... more) {
    std::uint64_t changes[block_size / 64] = {1};
    block.mark_changes(changes);
    (more.mark_changes(changes), ...);
    const std::size_t words = (block.size() + 63) / 64;
    count = simd::kernels<simd::LabelKernels>().list_changes(changes, words, most, starts);
    starts[count] = static_cast<std::uint16_t>(block.size());
  }

  std::int64_t length(std::size_t run) const { return starts[run + 1] - starts[run]; }
};

// Calls visit(value, length) for each run, in order. A run may be reported in several pieces.
template <class Visit>
void for_each_run(Labels labels, Visit visit) {
  std::int64_t values[block_size];
  for (std::size_t first = 0; first < labels.size(); first += block_size) {
    const Labels block = labels.slice(first, block_size);
    const Runs runs(block_size, block);
    block.gather(runs.starts, runs.count, values);
    for (std::size_t i = 0; i < runs.count; ++i) visit(values[i], runs.length(i));
  }
}

// The same for two arrays of one size: visit(pred value, truth value, length).
template <class Visit>
void for_each_run(Labels pred, Labels truth, Visit visit) {
  std::int64_t preds[block_size], truths[block_size];
  for (std::size_t first = 0; first < pred.size(); first += block_size) {
    const Labels pred_block = pred.slice(first, block_size);
    const Labels truth_block = truth.slice(first, block_size);
    const Runs runs(block_size, pred_block, truth_block);
    pred_block.gather(runs.starts, runs.count, preds);
    truth_block.gather(runs.starts, runs.count, truths);
    for (std::size_t i = 0; i < runs.count; ++i) visit(preds[i], truths[i], runs.length(i));
  }
}

}  // namespace regionkit::semantic
