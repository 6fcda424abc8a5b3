// Packed weights, shared between a device's programs: the branches of one model, or several sessions of it.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "pages.hpp"

namespace tenon::cpu {

class Packings {
 public:
  explicit Packings(sdk::Services services) : services_(services) {}

  using Packed = std::shared_ptr<const Pages>;

  // The constants' ids and the layout, and any factors that went in.
  using Key = std::pair<std::vector<int64_t>, std::vector<double>>;

  // Calls `pack` on new memory, unless a program still has what it would write.
  Packed get(Key key, size_t bytes, Slabs& slabs, const std::function<void(std::byte*)>& pack);

  size_t bytes() const;

 private:
  struct Entry {
    std::weak_ptr<const Pages> packed;
    size_t bytes = 0;
  };

  sdk::Services services_;

  // Factors are compared by their bits, since one may be NaN.
  mutable std::mutex mutex_;
  std::map<std::vector<int64_t>, Entry> entries_;
  size_t sweep_at_ = 0;
};

}  // namespace tenon::cpu
