// Makes operands, values and expected results for any case of a stated problem, by its reference.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "judge/problem/reference.h"
#include "judge/problem/statement.h"

namespace ascsim::judge {

// For one thread at a time.
class StatedProblem {
 public:
  // A legal case: its inputs and attributes in full, and the outputs that the reference gives.
  struct Derived {
    StatedCase stated;
    double seconds = 0;  // That the reference took.
  };

  // Runs the reference on each listed case, and throws if it disagrees with the statement.
  StatedProblem(Statement statement, std::shared_ptr<Reference> reference, ProblemOptions options,
                const op::Declaration* declaration);

  const Statement& statement() const { return statement_; }
  const ProblemOptions& options() const { return options_; }
  const Reference& reference() const { return *reference_; }
  bool is_elementwise() const { return is_elementwise_; }

  Case Listed(int index) const;
  const Derived& Derive(Case tried);  // Throws IllegalCase.
  bool IsLegal(const Case& tried);

  Operands OperandsOf(const Case& tried);
  void Fill(const Case& tried, Values values, int64_t first, const Operands& operands);
  void Expect(const Case& tried, const Operands& operands);
  Tolerance ToleranceOf(const Case& tried, size_t output);
  std::vector<std::vector<double>> Doubt(const Case& tried, const Operands& want);

  void Warn(const std::string& message, const char* id = "untried");
  const std::vector<Finding>& warnings() const { return warnings_; }

 private:
  void Adopt(const op::Declaration* declaration);
  void CheckListed(size_t index, const op::Declaration* declaration);
  bool ActsOnEachElement();
  Derived Run(const Case& tried, StatedCase stated);
  Reference::Result Call(const std::vector<Operand>& inputs, const Attributes& attributes,
                         bool widens);

  Statement statement_;
  std::shared_ptr<Reference> reference_;
  ProblemOptions options_;
  bool is_elementwise_ = false;
  std::map<Case, Derived> derived_;
  std::map<Case, std::string> refused_;
  std::vector<Finding> warnings_;

  // The call that showed a case to be legal is the one that it is first compared with.
  struct LastCall {
    const Derived* of = nullptr;
    Buffers inputs;
    Reference::Result result;
  } last_;
};

// In neighbours.cpp.
std::vector<Case> StartsOf(StatedProblem& problem);
// A type that the reference names is no guess, and is added to `starts`.
std::vector<Case> GuessesOf(StatedProblem& problem, std::vector<Case>& starts);
Neighbours NeighboursOf(StatedProblem& problem, const Case& start, int cores);

}  // namespace ascsim::judge
