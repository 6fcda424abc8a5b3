// Which of a model's outputs are the next run's inputs, and how those grow.
#pragma once

#include <optional>

#include "graph/graph.hpp"

namespace tenon::core {

struct Carry {
  enum class Kind {
    kReplaced,  // by each run, as a recurrent layer's state is
    kGrowing,   // a cache that each run gives back with more rows
    kAppended,  // a cache that may have spare rows, since its length is data
    kSettled,   // by the first run, as an encoder's keys and values are
  };

  std::string output;
  std::string input;
  Kind kind = Kind::kReplaced;
  size_t axis = 0;  // of the rows, unless it is replaced
  Dims dims{};      // before the first run; kUnknown where other inputs have to tell

  bool has_token_rows() const { return kind == Kind::kGrowing || kind == Kind::kAppended; }
};

// Pairs outputs with inputs by their usual names.
std::vector<Carry> usual_carries(const Graph& graph);

// Checks the names and the types, and fills in the rest. `ports` is the model's graph, and `graph` the one that runs.
void describe_carries(std::vector<Carry>& carries, const Graph& ports, const Graph& graph);

// Whether zeros at the end of the mask change nothing but the size of the caches, so that its shape may stay the same.
bool may_pad_mask(const Graph& graph, ValueId mask);

}  // namespace tenon::core
