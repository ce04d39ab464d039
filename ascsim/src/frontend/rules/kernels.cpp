// What a __global__ function may look like.
#include "frontend/rules/rules.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

void CheckSignature(Context& context, const FunctionDecl& kernel) {
  const auto refuse = [&](const NamedDecl& where, const std::string& reason, const char* fix) {
    context.reporter.Report(where.getLocation(), &kernel, {reason, fix});
  };
  if (!kernel.getReturnType()->isVoidType()) {
    refuse(kernel, "a kernel returns a value",
           "return void, and write the result to global memory");
  }
  if (isa<CXXMethodDecl>(kernel)) {
    refuse(kernel, "a kernel is a member of a class", "make it a free function");
  } else if (kernel.isInlineSpecified()) {
    refuse(kernel, "a kernel is inline",
           "remove `inline`; in a header, use `static` or a template");
  }
  if (Has(kernel, Keyword::kHost)) refuse(kernel, "a kernel is marked __host__", "remove __host__");
  for (const ParmVarDecl* parameter : kernel.parameters()) {
    const QualType type = parameter->getType();
    if (type->isReferenceType() || !type.isTriviallyCopyableType(context.ast)) {
      refuse(*parameter, "a kernel's parameter is not plain data",
             "pass numbers, pointers to global memory, and structs of those, by value");
    }
    const Space space = context.spaces.PointeeOf(*parameter);
    if (space && !space->empty() && *space != kGlobalMemory) {
      refuse(*parameter, "a kernel's parameter points to " + space->str(),
             "pass a __gm__ pointer; the host has no address inside a core");
    }
  }
}

bool AnyCall(const Body& body, llvm::function_ref<bool(const FunctionDecl&)> matches) {
  return llvm::any_of(body.nodes, [&](const Node& node) {
    const FunctionDecl* callee = CalleeOf(*node.statement);
    return callee != nullptr && matches(*callee);
  });
}

bool TakesLocalTensor(const FunctionDecl& function) {
  return llvm::any_of(function.parameters(), [](const ParmVarDecl* parameter) {
    return ClassName(parameter->getType()) == "LocalTensor";
  });
}

// Why the vendor's compiler would not deduce the kind of core from the kernel's calls.
const char* ObstacleToDeduction(const Context& context, const std::vector<Body>& bodies) {
  if (!context.is_910b()) return "on dav-3510";
  std::set<SourceLocation> kernels;  // A template's instances count as one.
  bool uses_tensors = false;
  for (const Body& body : bodies) {
    if (Has(*body.function, Keyword::kGlobal)) kernels.insert(body.function->getLocation());
    uses_tensors = uses_tensors || (body.is_reached && AnyCall(body, TakesLocalTensor));
  }
  if (kernels.size() > 1) return "beside another kernel";
  return uses_tensors ? nullptr : "for scalar code alone";
}

}  // namespace

void CheckKernels(Context& context, const std::vector<Body>& bodies) {
  const auto names_type = [](const Body& body) {  // By KERNEL_TASK_TYPE_DEFAULT.
    return AnyCall(body, [](const FunctionDecl& f) { return PlainName(f) == "DeclareKernelType"; });
  };
  const bool is_type_given = context.options.is_operator || llvm::any_of(bodies, names_type);
  for (const Body& body : bodies) {
    const FunctionDecl& kernel = *body.function;
    if (!Has(kernel, Keyword::kGlobal)) continue;
    CheckSignature(context, kernel);
    if (is_type_given || Has(kernel, Keyword::kCores)) continue;
    if (const char* obstacle = ObstacleToDeduction(context, bodies)) {
      context.reporter.Report(
          kernel.getLocation(), nullptr,
          {std::string("the kernel names no kind of core, and none is deduced ") + obstacle,
           "mark it __vector__, __cube__ or __mix__(1, 2)", Evidence::kUncertain});
    }
  }
}

}  // namespace ascsim::frontend
