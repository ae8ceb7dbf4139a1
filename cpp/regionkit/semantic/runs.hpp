// Masks are long runs of one value, so all counting is done a run at a time. This finds the runs,
// one block after another, whatever the type of the labels.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "regionkit/semantic/kernels/labels.hpp"

namespace regionkit::semantic {

using simd::block_size;
using simd::Classes;
using simd::LabelType;

// Runs, or the pixels of noise, go through each stage in batches that fit in the nearest cache.
constexpr std::size_t batch_size = 2048;

// Borrowed labels, contiguous and aligned.
class Labels {
 public:
  Labels(const void* data, std::size_t size, LabelType type)
      : Labels(data, size, &simd::kernels<simd::LabelKernels>().readers[static_cast<int>(type)]) {}

  const void* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return reader_->bytes; }

  // Other labels of this type.
  Labels like(const void* data, std::size_t size) const { return {data, size, reader_}; }

  // Up to `limit` labels from `first` on.
  Labels slice(std::size_t first, std::size_t limit) const {
    return like(static_cast<const char*>(data_) + first * bytes(), std::min(limit, size_ - first));
  }

  // Finds where these labels or the `other` change: in one pass, if they are equally wide.
  void find_changes(Labels other, simd::Changes& changes) const {
    const bool together = bytes() == other.bytes();
    if (!together) {
      simd::Changes marking{changes.marks, nullptr, 0};
      other.reader_->find_changes(other.data_, other.data_, size_, marking);
    }
    reader_->find_changes(data_, together ? other.data_ : data_, size_, changes);
  }

  void gather(const std::uint16_t* at, std::size_t count, std::int64_t* values) const {
    reader_->gather(data_, at, count, values);
  }

  // The labels at `at`, copied into `buffer`.
  Labels pick(const std::uint16_t* at, std::size_t count, void* buffer) const {
    reader_->pick(data_, at, count, buffer);
    return like(buffer, count);
  }

  void classify(Classes classes, std::uint16_t* codes) const {
    reader_->classify(data_, size_, classes, codes);
  }

  // With these labels as predictions, tries LabelReader::find_cells.
  bool find_cells(Labels truth, Classes classes, std::uint16_t* cells) const {
    return reader_ == truth.reader_ &&
           reader_->find_cells(data_, truth.data_, size_, classes, cells);
  }

 private:
  Labels(const void* data, std::size_t size, const simd::LabelReader* reader)
      : data_(data), size_(size), reader_(reader) {}

  const void* data_;
  std::size_t size_;
  const simd::LabelReader* reader_;
};

// The stretches of a block in which neither of two label arrays changes.
struct Runs {
  std::size_t count;
  std::uint16_t starts[block_size + simd::list_slack];

  // The blocks have one size, from 1 to block_size. Past `limit` runs, the list is cut short.
  Runs(std::size_t limit, Labels block, Labels other) {
    alignas(64) std::uint64_t marks[block_size / 64];
    std::fill_n(marks, (block.size() + 4095) / 4096 * 64, 0);
    marks[0] = 1;
    simd::Changes changes{marks, starts, limit};
    block.find_changes(other, changes);
    count = changes.count;
    starts[count] = static_cast<std::uint16_t>(block.size());
  }

  std::int64_t length(std::size_t run) const { return starts[run + 1] - starts[run]; }
};

// A block with more runs than one in this many pixels is noise, and is quicker to count by pixel.
constexpr std::size_t pixels_per_run = 4;

// Judges a block by its first few pixels, which spares noise the search for runs.
inline bool starts_as_noise(Labels pred, Labels truth, std::size_t run_length = pixels_per_run) {
  constexpr std::size_t sample = 256;
  std::uint64_t marks[sample / 64] = {};
  simd::Changes changes{marks, nullptr, 0};
  pred.slice(0, sample).find_changes(truth.slice(0, sample), changes);
  std::size_t count = 0;
  for (const std::uint64_t word : marks) count += std::popcount(word);
  return count > sample / run_length;
}

// Calls visit(values..., length) for each run of an array, or of two of one size, in order. A run
// may be reported in several pieces.
template <class Visit, class... More>
void for_each_run(Visit visit, Labels labels, More... more) {
  for (std::size_t first = 0; first < labels.size(); first += block_size) {
    const Labels blocks[] = {labels.slice(first, block_size), more.slice(first, block_size)...};
    const Runs runs(block_size, blocks[0], blocks[sizeof...(more)]);
    for (std::size_t run = 0; run < runs.count; run += batch_size) {
      const std::size_t count = std::min(batch_size, runs.count - run);
      std::int64_t values[std::size(blocks)][batch_size];
      for (std::size_t side = 0; side < std::size(blocks); ++side) {
        blocks[side].gather(runs.starts + run, count, values[side]);
      }
      for (std::size_t i = 0; i < count; ++i) {
        if constexpr (sizeof...(more) == 0) {
          visit(values[0][i], runs.length(run + i));
        } else {
          visit(values[0][i], values[1][i], runs.length(run + i));
        }
      }
    }
  }
}

}  // namespace regionkit::semantic
