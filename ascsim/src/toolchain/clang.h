// Clang's command lines. The plug-in, in frontend/, makes it read Ascend C.
#pragma once

#include <string>
#include <vector>

#include "frontend/options.h"
#include "toolchain/compile_options.h"
#include "toolchain/installation.h"

namespace ascsim::toolchain {

class Clang {
 public:
  using Arguments = std::vector<std::string>;
  using Input = CompileOptions::Input;
  using Pass = frontend::Pass;
  using Cores = frontend::Cores;

  // Throws Unavailable, with the command that installs Clang, if there is none.
  explicit Clang(const CompileOptions& options);

  // These lack the input and the output. `pass` and `cores` matter to Ascend C alone.
  Arguments Preprocess(const Input& source, Pass pass, Cores cores = Cores::kAny) const;
  Arguments Translate(const Input& source, Pass pass, Cores cores = Cores::kAny) const;
  Arguments Scan(const Input& source) const;

  Arguments Link(const Arguments& parts, const std::string& output) const;
  // Makes one object of a source's several.
  Arguments Join(const Arguments& objects, const std::string& output) const;

  const std::string& include_directory() const { return installation_.include_directory; }

 private:
  Arguments Common(const Input& source) const;
  Arguments Macros(Pass pass, Cores cores) const;
  Arguments Plugin(const Input& source, Pass pass, Cores cores) const;

  const CompileOptions& options_;
  const Installation installation_ = FindInstallation();
  const std::string program_ = FindClang();
};

inline void Append(Clang::Arguments& to, const Clang::Arguments& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace ascsim::toolchain
