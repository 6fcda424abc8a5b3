// Constants on the device. They lie in a few large blocks, and programs share those that they have in common.
#pragma once

#include "device/gpu.hpp"

namespace tenon::gpu {

struct Weight {
  Allocation block;
  Region region;
};

using WeightPtr = std::shared_ptr<const Weight>;

// The weights that some program still has, by a key that tells their content.
class SharedWeights {
 public:
  WeightPtr find(const std::string& key);
  void add(const std::map<std::string, WeightPtr>& weights);

 private:
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<const Weight>> weights_;
};

// The weights of one program. None has a place until all are known.
class WeightBatch {
 public:
  // Gives the weight's bytes to `take`, in order, in any number of calls.
  using Take = std::function<void(std::span<const std::byte>)>;
  using Source = std::function<void(const Take& take)>;

  WeightBatch(Gpu& gpu, SharedWeights& shared) : gpu_(gpu), shared_(shared) {}

  // Weights with one key have the same bytes. `node` is for the progress of the upload.
  WeightPtr add(const std::string& key, uint64_t bytes, size_t node, Source source);

  void upload();

 private:
  struct Pending {
    std::shared_ptr<Weight> weight;
    size_t node;
    Source source;
  };

  void upload_block(std::span<const Pending> all);

  Gpu& gpu_;
  SharedWeights& shared_;
  std::map<std::string, WeightPtr> added_;
  std::vector<Pending> pending_;
};

}  // namespace tenon::gpu
