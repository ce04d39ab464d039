// The chip's description by name. There is one chip at a time, so an object carries nothing.
#pragma once

#include <cstdint>
#include <string>

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumByType(const std::string& type) const;  // "AiCore" or "VectorCore"
  void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const;

  // False for a key that ascsim has no value of, as for one that the chip lacks.
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key,
                              std::string& value) const {
    return GetPlatformRes(section, key, value);
  }
};

}  // namespace fe
