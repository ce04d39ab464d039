#include <dnnl.hpp>

extern "C" void omp_set_num_threads(int count);

#include "peer.h"

using ogive::Op;

void AddContenders(const ogive::bench::Problem& p, std::vector<ogive::bench::Contender>& all) {
  const bool is_forward = p.op == Op::kGelu || p.op == Op::kGeluTanh;
  const bool is_backward = p.op == Op::kGeluBackward || p.op == Op::kGeluTanhBackward;
  if (p.dtype != ogive::DType::kFloat32 || (!is_forward && !is_backward)) return;
  omp_set_num_threads(p.threads);
  const auto algorithm = p.op == Op::kGelu || p.op == Op::kGeluBackward
                             ? dnnl::algorithm::eltwise_gelu_erf
                             : dnnl::algorithm::eltwise_gelu_tanh;
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const dnnl::memory::desc row({p.count}, dnnl::memory::data_type::f32,
                               dnnl::memory::format_tag::a);
  const auto kind = dnnl::prop_kind::forward_training;
#if DNNL_VERSION_MAJOR >= 3
  const dnnl::eltwise_forward::primitive_desc forward(engine, kind, algorithm, row, row, 0.f, 0.f);
  const dnnl::eltwise_backward::primitive_desc backward(engine, algorithm, row, row, row, 0.f, 0.f,
                                                        forward);
#else
  const dnnl::eltwise_forward::primitive_desc forward({kind, algorithm, row, 0.f, 0.f}, engine);
  const dnnl::eltwise_backward::primitive_desc backward({algorithm, row, row, 0.f, 0.f}, engine,
                                                        forward);
#endif
  std::unordered_map<int, dnnl::memory> arguments = {
      {DNNL_ARG_SRC, {row, engine, p.x}},
      {is_forward ? DNNL_ARG_DST : DNNL_ARG_DIFF_SRC, {row, engine, p.y}}};
  if (is_backward) arguments[DNNL_ARG_DIFF_DST] = {row, engine, p.second};
  const auto primitive = is_forward ? dnnl::primitive(forward) : dnnl::primitive(backward);
  all.push_back({"oneDNN", [engine, primitive, arguments, stream = dnnl::stream(engine)]() mutable {
                   primitive.execute(stream, arguments);
                   stream.wait();
                 }});
}
