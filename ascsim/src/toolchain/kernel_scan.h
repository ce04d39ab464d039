#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "toolchain/tokens.h"

namespace ascsim::toolchain {

// A function marked `__global__`. Places are indices into the tokens that were scanned.
struct KernelDeclaration {
  std::string name;
  size_t first = 0;   // The start of the whole declaration.
  size_t marker = 0;  // `__global__` itself.
  bool is_template = false;
  bool is_definition = false;
  std::vector<std::vector<Token>> template_parameters;
  std::vector<std::vector<Token>> parameters;
};

// Works on a source as written and on preprocessed text. `tokens` holds no directives.
std::vector<KernelDeclaration> FindKernels(const std::vector<Token>& tokens);

// The place of the bracket that closes the one at `open`, or tokens.size().
size_t FindCloser(const std::vector<Token>& tokens, size_t open);

std::vector<Token> WithoutDirectives(std::vector<Token> tokens);

}  // namespace ascsim::toolchain
