// A shape and its strides as tuples, which may be nested.
#pragma once

#include <type_traits>

#include "ascsim/std.h"

namespace AscendC {

#define ASCSIM_TUPLE_OF(Name)                                  \
  template <class... Parts>                                    \
  using Name = Std::tuple<Parts...>;                           \
  template <class... Parts>                                    \
  constexpr Name<Parts...> Make##Name(const Parts&... parts) { \
    return {parts...};                                         \
  }
ASCSIM_TUPLE_OF(Shape)
ASCSIM_TUPLE_OF(Stride)
ASCSIM_TUPLE_OF(Coord)
#undef ASCSIM_TUPLE_OF

}  // namespace AscendC

namespace ascsim::library {

template <class Lengths>
constexpr int64_t ProductOf(const Lengths& lengths) {
  if constexpr (std::is_integral_v<Lengths>) {
    return lengths;
  } else if constexpr (AscendC::Std::tuple_size_v<Lengths> == 0) {
    return 1;
  } else {
    return ProductOf(lengths.first) * ProductOf(lengths.rest);
  }
}

}  // namespace ascsim::library

namespace AscendC {

// A single number counts through the axes that it stands for, the first one fastest.
template <class Place, class Lengths, class Steps>
constexpr int64_t Crd2Idx(const Place& place, const Lengths& shape, const Steps& stride) {
  if constexpr (std::is_integral_v<Lengths>) {
    return place * stride;
  } else if constexpr (Std::tuple_size_v<Lengths> == 0) {
    return 0;
  } else if constexpr (std::is_integral_v<Place>) {
    const int64_t length = ascsim::library::ProductOf(shape.first);
    return Std::tuple_size_v<Lengths> == 1 ? Crd2Idx(place, shape.first, stride.first)
                                           : Crd2Idx(place % length, shape.first, stride.first) +
                                                 Crd2Idx(place / length, shape.rest, stride.rest);
  } else {
    return Crd2Idx(place.first, shape.first, stride.first) +
           Crd2Idx(place.rest, shape.rest, stride.rest);
  }
}

template <class Lengths, class Steps>
class Layout {
 public:
  constexpr Layout(const Lengths& shape = {}, const Steps& stride = {})
      : shape_(shape), stride_(stride) {}

  constexpr const Lengths& GetShape() const { return shape_; }
  constexpr const Steps& GetStride() const { return stride_; }
  template <class Place>
  constexpr int64_t operator()(const Place& place) const {
    return Crd2Idx(place, shape_, stride_);
  }

 private:
  Lengths shape_;
  Steps stride_;
};

template <class Lengths, class Steps>
constexpr Layout<Lengths, Steps> MakeLayout(const Lengths& shape, const Steps& stride) {
  return {shape, stride};
}

template <class Place, class Lengths, class Steps>
constexpr int64_t Crd2Idx(const Place& place, const Layout<Lengths, Steps>& layout) {
  return layout(place);
}

}  // namespace AscendC
