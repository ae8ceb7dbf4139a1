#include "regionkit/consensus/agreement.hpp"

#include "bindings/crowd.hpp"

namespace regionkit::bindings {
namespace {

using namespace consensus;

// Each table is in the order of the fields of its Python class.
py::tuple agreement_columns(const py::object& source, double min_iou) {
  const Crowd crowd = as_crowd(source);
  require(min_iou > 0 && min_iou <= 1, "min_iou is out of range");
  const Agreement result =
      run_on_crowd(source, [&](Pacer& pacer) { return measure_agreement(crowd, min_iou, pacer); });
  using Image = ImageAgreement;
  using Class = ClassAgreement;
  using Pair = PairAgreement;
  return py::make_tuple(
      result.alpha, result.f1,
      columns(result.images, &Image::image, &Image::alpha, &Image::viewers, &Image::boxes),
      columns(result.classes, &Class::label, &Class::alpha, &Class::boxes, &Class::confirmed,
              &Class::relabelled, &Class::missed),
      columns(result.people, &Pair::person, &Pair::f1, &Pair::images, &Pair::matched),
      columns(result.pairs, &Pair::person, &Pair::other, &Pair::f1, &Pair::images, &Pair::matched),
      columns(result.confusions, &Confusion::label, &Confusion::other, &Confusion::count));
}

}  // namespace

void bind_agreement(py::module_ module) { module.def("measure_agreement", agreement_columns); }

}  // namespace regionkit::bindings
