#include "routing/model_verdicts.hpp"

#include "base/text.hpp"
#include "platform/file_store.hpp"
#include "routing/placer.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {
namespace {

constexpr size_t kMostTrials = 256;

// A large tensor goes by samples, so that a warm start doesn't read weights that only a device needs.
void describe(std::string& text, const Tensor& tensor) {
  constexpr size_t kSamples = 16;
  constexpr size_t kSampleBytes = 4096;
  encode(text, tensor.dtype);
  encode(text, DimsView(tensor.dims));
  if (!tensor || is_container(tensor.dtype)) return;
  const std::string_view bytes(reinterpret_cast<const char*>(tensor.data), tensor.bytes());
  if (tensor.dtype == TENON_STRING) {
    for (const tenon_string element : tensor.strings()) encode(text, sdk::text_of(element));
  } else if (bytes.size() <= kSamples * kSampleBytes) {
    encode(text, checksum(bytes));
  } else {
    for (size_t i = 0; i < kSamples; ++i)
      encode(text, checksum(bytes.substr((bytes.size() - kSampleBytes) * i / (kSamples - 1), kSampleBytes)));
    // The system maps far more than the page around each sample.
    release_mapped_pages(bytes.data(), bytes.size());
  }
}

// Names make no difference to a result, and sizes have their classes. A body has verdicts of its own.
uint64_t digest_of(const Graph& graph) {
  std::string text;
  for (const Value& value : graph.values) {
    encode(text, value.dtype);
    describe(text, value.constant);
  }
  for (const Node& node : graph.nodes) {
    encode(text, node.op);
    encode(text, node.inputs);
    encode(text, node.outputs);
    for (const Attribute& attribute : node.attributes) {
      encode(text, attribute.name);
      encode(text, DimsView(attribute.integers));
      encode(text, attribute.reals);
      encode(text, attribute.text);
      describe(text, attribute.tensor);
    }
  }
  for (const Port& input : graph.inputs) encode(text, graph.values[input.value].dims.size());
  for (const Port& output : graph.outputs) encode(text, output.value);
  return checksum(text);
}

}  // namespace

uint64_t ModelVerdicts::digest() const {
  if (digest_ == 0) digest_ = make_digest_ ? make_digest_() : digest_of(graph_);
  return digest_;
}

// The reference's side of a trial counts too.
std::string ModelVerdicts::key(const Device& device) const {
  const DevicePtr reference = reference_device(*host_.device_list(), host_.config());
  return concat(digest(), ' ', device.label(), ' ', checksum(device.fingerprint), ' ',
                reference ? checksum(reference->fingerprint) : 0, ' ', host_.pool().worker_count(), ' ',
                host_.config().min_offload_flops);
}

void ModelVerdicts::add_trial(const Device& device, const TrialRecord& trial, double first_run_seconds) const {
  host_.verdicts().update(key(device), [&](DeviceVerdict& verdict) {
    std::erase_if(verdict.trials, [&](const TrialRecord& old) {
      return old.size_class == trial.size_class &&
             (old.blank != 0 || (trial.blank == 0 && old.placement == trial.placement));
    });
    if (verdict.trials.size() >= kMostTrials) verdict.trials.erase(verdict.trials.begin());
    verdict.trials.push_back(trial);
    verdict.first_run_seconds = std::max(verdict.first_run_seconds, first_run_seconds);
  });
}

void ModelVerdicts::add_fault(const Device& device, const std::string& fault) const {
  host_.verdicts().update(key(device), [&](DeviceVerdict& verdict) { verdict = {.fault = fault}; });
}

void ModelVerdicts::revoke(const Device& device) const {
  if (!of(device).trials.empty())
    host_.verdicts().update(key(device), [](DeviceVerdict& verdict) { verdict.trials.clear(); });
}

}  // namespace tenon::core
