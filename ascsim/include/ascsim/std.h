// AscendC::Std, the vendor's small copy of the standard library, and its compiler's own min, max,
// abs and sqrt. The vendor's headers bring in neither <cmath> nor <algorithm>, so these do not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ascsim {

template <class A, class B, class... None>
using CommonNumber =
    std::enable_if_t<sizeof...(None) == 0 && std::is_arithmetic_v<A>, std::common_type_t<A, B>>;

}  // namespace ascsim

// The empty packs make ours the last choice, after the author's own and std's, and the parentheses
// keep macros of the same names away.
namespace ascsim::built_in {

template <class A, class B, class... None>
constexpr CommonNumber<A, B, None...>(min)(const A& a, const B& b, None... /*none*/) {
  const CommonNumber<A, B> left = a, right = b;
  return right < left ? right : left;
}

template <class A, class B, class... None>
constexpr CommonNumber<A, B, None...>(max)(const A& a, const B& b, None... /*none*/) {
  const CommonNumber<A, B> left = a, right = b;
  return left < right ? right : left;
}

// half counts as float.
template <class T, class... None, class Wide = decltype(+std::declval<T>())>
constexpr CommonNumber<Wide, Wide, None...>(abs)(const T& value, None... /*none*/) {
  const Wide wide = value;
  return wide <= 0 ? 0 - wide : wide;
}

template <class T, class... None, class Wide = decltype(+std::declval<T>())>
CommonNumber<Wide, Wide, None...>(sqrt)(const T& value, None... /*none*/) {
  return static_cast<Wide>(__builtin_sqrt(static_cast<Wide>(value)));
}

}  // namespace ascsim::built_in

using namespace ascsim::built_in;

namespace AscendC::Std {

// NOLINTBEGIN(misc-unused-using-decls): they are for kernels.
using ascsim::built_in::abs, ascsim::built_in::sqrt;
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::add_volatile, std::add_volatile_t;
using std::bool_constant, std::conditional, std::conditional_t, std::decay, std::decay_t,
    std::enable_if, std::enable_if_t, std::false_type, std::integral_constant, std::true_type;
using std::declval, std::forward, std::index_sequence, std::make_index_sequence, std::move;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_class,
    std::is_class_v, std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v,
    std::is_floating_point, std::is_floating_point_v, std::is_function, std::is_function_v,
    std::is_integral, std::is_integral_v, std::is_lvalue_reference, std::is_lvalue_reference_v,
    std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v,
    std::is_rvalue_reference, std::is_rvalue_reference_v, std::is_same, std::is_same_v,
    std::is_union, std::is_union_v, std::is_void, std::is_void_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_extent,
    std::remove_extent_t, std::remove_pointer, std::remove_pointer_t, std::remove_reference,
    std::remove_reference_t, std::remove_volatile, std::remove_volatile_t;
// NOLINTEND(misc-unused-using-decls)

template <class T, class U>
constexpr T(min)(const T& a, const U& b) {
  return b < a ? b : a;
}

template <class T, class U>
constexpr T(max)(const T& a, const U& b) {
  return a < b ? b : a;
}

template <class... Elements>
struct tuple {};

template <class First, class... Rest>
struct tuple<First, Rest...> {
  constexpr tuple() : first(), rest() {}
  constexpr tuple(const First& head, const Rest&... tail) : first(head), rest{tail...} {}

  // For tie, whose elements are references.
  template <class... Others>
  constexpr tuple& operator=(const tuple<Others...>& other) {
    first = other.first;
    rest = other.rest;
    return *this;
  }

  First first;
  tuple<Rest...> rest;
};

template <class... Elements>
tuple(Elements...) -> tuple<Elements...>;

template <class... Elements>
constexpr tuple<Elements...> make_tuple(Elements... elements) {
  return {elements...};
}

template <class... Elements>
constexpr tuple<Elements&...> tie(Elements&... elements) {
  return {elements...};
}

template <size_t kIndex, class Tuple, class = decltype(std::declval<Tuple>().rest)>
constexpr auto& get(Tuple&& whole) {
  if constexpr (kIndex == 0) {
    return whole.first;
  } else {
    return Std::get<kIndex - 1>(whole.rest);
  }
}

template <class Tuple>
struct tuple_size;
template <class Tuple>
struct tuple_size<const Tuple> : tuple_size<Tuple> {};
template <class... Elements>
struct tuple_size<tuple<Elements...>> : integral_constant<size_t, sizeof...(Elements)> {};
template <class Tuple>
inline constexpr size_t tuple_size_v = tuple_size<Tuple>::value;

template <size_t kIndex, class Tuple>
struct tuple_element : tuple_element<kIndex - 1, decltype(Tuple::rest)> {};
template <class Tuple>
struct tuple_element<0, Tuple> {
  using type = decltype(Tuple::first);
};

}  // namespace AscendC::Std
