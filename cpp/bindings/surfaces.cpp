#include <pybind11/stl.h>

#include "bindings/bindings.hpp"
#include "bindings/signals.hpp"
#include "regionkit/surfaces/compare.hpp"

namespace regionkit::bindings {
namespace {

using namespace surfaces;

Labels labels_of(const py::array& array, const Array<std::int64_t>& members) {
  const py::dtype dtype = array.dtype();
  const char kind = dtype.kind();
  const py::ssize_t last = array.ndim() - 1;
  require(kind == 'b' || kind == 'u' || kind == 'i', "labels are integers or bools");
  require(dtype.byteorder() != '>' && (array.flags() & py::detail::npy_api::NPY_ARRAY_ALIGNED_),
          "labels are aligned, and in native byte order");
  require(array.shape(last) == 1 || array.strides(last) == dtype.itemsize(), "rows are contiguous");
  require(members.ndim() == 2 && members.shape(1) == 2, "members is (N, 2)");
  const Items integers = kind == 'u' ? Items::unsigned_integers : Items::signed_integers;
  return {static_cast<const std::byte*>(array.data()),
          last > 1 ? array.strides(last - 2) : 0,
          last > 0 ? array.strides(last - 1) : 0,
          static_cast<std::size_t>(dtype.itemsize()),
          kind == 'b' ? Items::flags : integers,
          {reinterpret_cast<const Member*>(members.data()), std::size_t(members.shape(0))}};
}

std::optional<Array<double>> compare_labels(const py::array& pred, const py::array& truth,
                                            const Array<std::int64_t>& pred_members,
                                            const Array<std::int64_t>& true_members,
                                            const std::vector<double>& spacing,
                                            const std::vector<double>& tolerances,
                                            std::array<double, 2> shares, bool uses_corners,
                                            int connectivity, bool pools) {
  const int axes = static_cast<int>(truth.ndim());
  require(axes >= 1 && axes <= 3 && std::ssize(spacing) == axes, "each axis has a spacing");
  require(std::ranges::equal(shape_of(pred), shape_of(truth)), "pred and truth have one shape");
  Settings settings{{1, 1, 1},    axes,  {1, 1, 1}, uses_corners,
                    connectivity, pools, shares,    tolerances};
  for (int axis = 0; axis < axes; ++axis) {
    check_input(truth.shape(axis) <= max_side, "an axis may have at most 4,000,000 voxels");
    settings.shape[3 - axes + axis] = truth.shape(axis);
    settings.spacing[3 - axes + axis] = spacing[axis];
  }
  const Labels pred_labels = labels_of(pred, pred_members);
  const Labels true_labels = labels_of(truth, true_members);
  Pacer pacer = signal_pacer();
  auto found = without_gil([&] { return compare(pred_labels, true_labels, settings, pacer); });
  if (!found) return {};
  const py::ssize_t count = std::ssize(*found);
  return to_array<double>(std::move(*found), {count, sizeof(Comparison) / sizeof(double)});
}

}  // namespace

void bind_surfaces(py::module_ module) { module.def("compare", &compare_labels); }

}  // namespace regionkit::bindings
