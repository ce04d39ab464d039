#include <onnxruntime_cxx_api.h>

#include <memory>

#include "peer.h"

using ogive::Op;

namespace {

// Just enough of Protocol Buffers to write a model of one node. All values here are below 128.
std::string Number(int field, int value) {
  return {static_cast<char>(field << 3), static_cast<char>(value)};
}

std::string Bytes(int field, const std::string& value) {
  return std::string{static_cast<char>(field << 3 | 2), static_cast<char>(value.size())} + value;
}

// The field numbers are those of onnx.proto.
std::string Model(Op op) {
  const auto float_tensor = [](const char* name) {
    return Bytes(1, name) + Bytes(2, Bytes(1, Number(1, 1)));
  };
  std::string node = Bytes(1, "x") + Bytes(2, "y") + Bytes(4, op == Op::kErf ? "Erf" : "Gelu");
  if (op == Op::kGeluTanh) {
    const std::string type_is_string = "\xa0\x01\x03";  // Field 20 takes a tag of two bytes.
    node += Bytes(5, Bytes(1, "approximate") + Bytes(4, "tanh") + type_is_string);
  }
  const std::string graph = Bytes(1, node) + Bytes(2, "graph") + Bytes(11, float_tensor("x")) +
                            Bytes(12, float_tensor("y"));
  return Number(1, 9) + Bytes(7, graph) + Bytes(8, Number(2, 20));
}

}  // namespace

void AddContenders(const ogive::bench::Problem& p, std::vector<ogive::bench::Contender>& all) {
  if (p.dtype != ogive::DType::kFloat32 || p.op > Op::kGeluTanh) return;
  static const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(p.threads);
  options.AddConfigEntry("session.intra_op.allow_spinning", "0");  // Others run in between.
  const std::string model = Model(p.op);
  auto session = std::make_shared<Ort::Session>(environment, model.data(), model.size(), options);
  auto binding = std::make_shared<Ort::IoBinding>(*session);
  const auto tensor = [&](void* data) {
    const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
    return Ort::Value::CreateTensor(memory, static_cast<float*>(data), p.count, &p.count, 1);
  };
  binding->BindInput("x", tensor(p.x));
  binding->BindOutput("y", tensor(p.y));
  all.push_back(
      {"ONNX Runtime", [session, binding] { session->Run(Ort::RunOptions(nullptr), *binding); }});
}
