// An executor's steps, and the memory that they need.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ascsim/aclnn/objects.h"
#include "model/host_record.h"

namespace ascsim::aclnn {

// With a warning at the caller's line.
aclnnStatus Refuse(aclnnStatus code, const std::string& reason, std::string fix = {});

class Plan {
 public:
  using Step = std::function<aclnnStatus(aclrtStream stream, StreamId id)>;

  // `function` is the first call's name.
  explicit Plan(std::string function);

  // "aclnnAdd"
  const std::string& name() const { return name_; }

  // The step touches these tensors, and no others.
  void Add(const std::vector<aclTensor>& tensors, uint64_t workspace_bytes, Step step);
  // Converts too. The two have as many elements.
  void AddCopy(const aclTensor& from, const aclTensor& to);

  // The model has memory of its own for all this, so the caller's is only checked.
  uint64_t WorkspaceBytes() const;
  aclnnStatus Run(void* workspace, uint64_t workspace_bytes, aclrtStream stream);

  bool is_repeatable = false;

 private:
  bool MakeOutput(const aclTensor& temporary, const aclTensor& output);
  aclnnStatus CheckMemory(void* workspace, uint64_t workspace_bytes) const;
  aclnnStatus RunSteps(aclrtStream stream, StreamId id);

  std::string name_;
  std::vector<Step> steps_;
  std::vector<aclTensor> callers_tensors_;
  std::map<std::shared_ptr<Storage>, int64_t> own_bytes_;
  uint64_t kernel_workspace_bytes_ = 0;
};

}  // namespace ascsim::aclnn
