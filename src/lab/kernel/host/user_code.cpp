#include "lab/kernel/host/user_code.h"

#include <dlfcn.h>

#include <map>

#include "acl/acl.h"
#include "ascsim/op_project.h"
#include "core/names.h"
#include "lab/kernel/host/entry.h"
#include "lab/kernel/model_terms.h"

namespace ogive::lab {
namespace {

UserCode LoadDirect(const std::string& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  const auto* entry = static_cast<const OgiveDirectEntry*>(
      handle != nullptr ? dlsym(handle, "kOgiveDirectEntry") : nullptr);
  if (entry == nullptr) throw std::runtime_error(dlerror());
  return {entry->operands,
          [entry](const LaunchRequest& request, std::span<void* const> memory, void* stream) {
            TensorInfo tensors[kMaxInputs + 1];
            TensorGroupInfo groups[kMaxInputs + 1];
            for (std::size_t i = 0; i < memory.size(); ++i) {
              // The contest numbers its three float types as we do.
              tensors[i] = {request.shapes[i].data(), std::ssize(request.shapes[i]),
                            static_cast<int32_t>(request.dtype)};
              groups[i] = {&tensors[i], 1};
            }
            int64_t cores = 0;
            aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores);
            entry->run(memory.data(), groups, cores, stream);
            return std::string();
          }};
}

UserCode LoadProject(std::span<const std::string> words) {
  std::map<DType, ascsim::op::Operator> variants;
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
    variants.emplace(ParseDType(words[i]), words[i + 1]);
  }
  const ascsim::op::Declaration& declaration = variants.begin()->second.declaration();
  UserCode code;
  for (const auto* parameters : {&declaration.inputs, &declaration.outputs}) {
    for (const ascsim::op::Parameter& parameter : *parameters) code.operands += !parameter.optional;
  }
  code.call = [variants](const LaunchRequest& request, std::span<void* const> memory,
                         void* stream) {
    const ascsim::op::Operator& variant = variants.at(request.dtype);
    std::size_t next = 0;
    const auto tensors_for = [&](const std::vector<ascsim::op::Parameter>& parameters) {
      std::vector<ascsim::op::Tensor> tensors(parameters.size());
      for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].optional) continue;
        tensors[i] = {GraphType(request.dtype), request.shapes[next], memory[next]};
        ++next;
      }
      return tensors;
    };
    const ascsim::op::Call call{
        tensors_for(variant.declaration().inputs), tensors_for(variant.declaration().outputs), {}};
    return std::to_string(variant.Run(call, stream).tiling_key);
  };
  return code;
}

}  // namespace

UserCode LoadUserCode(std::span<const std::string> words) {
  return words[0] == "direct" ? LoadDirect(words[1]) : LoadProject(words);
}

}  // namespace ogive::lab
