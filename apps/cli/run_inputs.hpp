// A command's inputs, with where each came from.
#pragma once

#include "arguments.hpp"
#include "printing.hpp"

namespace tenon::cli {

class RunInputs {
 public:
  RunInputs(const Arguments& arguments, const Model& model, toolkit::Missing missing);

  const Inputs& tensors() const { return prepared_.tensors; }
  std::optional<int64_t> rate() const { return prepared_.rate; }

  // Whether any isn't just what its file holds, or what was typed.
  bool has_notes() const;

  // A line for each, and how to set the sizes that were guessed.
  void print() const;
  Json json() const;

  Outputs run(const Session& session, const std::optional<Profile>& profile = {}) const;

  // Throws it again, naming the model's file, that of each input that it mentions, and what was made up.
  [[noreturn]] void explain(const Error& error) const;

 private:
  std::string line_for(const std::string& name) const;
  std::string advice() const;

  const Arguments& arguments_;
  Model model_;
  toolkit::PreparedInputs prepared_;
};

}  // namespace tenon::cli
