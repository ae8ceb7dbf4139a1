// A box with a detector's score, and a grid that finds the boxes near one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/base/box.hpp"

namespace regionkit::consensus {

// The box has an area, and its corners are in order.
struct Detection {
  Box<double> box;
  double score;  // already times its model's weight
  double label;
  std::int32_t model, row;
};

// Calls visit(part) for each run of detections with one label.
template <class Visit>
void for_each_label(std::span<const Detection> detections, Visit visit) {
  while (!detections.empty()) {
    std::size_t count = 1;
    while (count < detections.size() && detections[count].label == detections[0].label) ++count;
    visit(detections.first(count));
    detections = detections.subspan(count);
  }
}

// Cells are about as large as the boxes, so a search costs about as much as it finds. A few boxes
// get no cells: comparing them all is quicker.
class BoxGrid {
 public:
  // Empties the grid, and fits it to the area and the sizes of these boxes.
  void reset(std::span<const Detection> detections);

  // Adds a box, whose id must be the next from 0, or says where an earlier one has moved.
  void place(std::int32_t id, const Box<double>& box) {
    if (!latest_.empty()) enter(id, box);
    count_ += id == count_;
  }

  // Calls visit(id) once for each box that overlaps `box`, and for some others.
  template <class Visit>
  void for_each_near(const Box<double>& box, Visit visit) {
    if (latest_.empty()) {
      for (std::int32_t id = 0; id < count_; ++id) visit(id);
    } else {
      for (const std::int32_t id : search(box)) visit(id);
    }
  }

 private:
  struct Entry {
    std::int32_t id, earlier;  // the entries of one cell are linked
  };

  Box<std::int32_t> cells_under(const Box<double>& box) const;
  void enter(std::int32_t id, const Box<double>& box);
  std::span<const std::int32_t> search(const Box<double>& box);

  Box<double> extent_{};
  std::int32_t columns_ = 0, rows_ = 0, count_ = 0;
  std::vector<std::int32_t> latest_;  // each cell's latest entry
  std::vector<Entry> entries_;
  std::vector<Box<std::int32_t>> entered_;  // the cells that each id is in
  std::vector<std::int32_t> found_;
  std::vector<std::uint8_t> is_found_;
};

}  // namespace regionkit::consensus
