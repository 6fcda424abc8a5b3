// What a model says of itself.
#include "library/allocators.hpp"
#include "library/session.hpp"

// A copy, so that it doesn't keep the weights of a session that has gone.
struct OrtModelMetadata {
  std::string producer_name;
  std::string graph_name;
  std::string domain;
  std::string description;
  std::string graph_description;
  int64_t version;
  std::map<std::string, std::string> custom;
};

namespace tenon::ort {
namespace {

// ONNX Runtime gives the largest version for a model that has none.
OrtModelMetadata* metadata_of(const Model& model) {
  const auto text = [&](const char* field) { return model.field(field).value_or(""); };
  return new OrtModelMetadata{text("producer_name"),    text("graph.name"),
                              text("domain"),           text("doc_string"),
                              text("graph.doc_string"), model.field("model_version") ? model.version() : INT64_MAX,
                              model.metadata()};
}

template <auto Text>
auto getter() {
  return guarded([](const OrtModelMetadata& metadata, OrtAllocator& allocator, char*& out) {
    out = copy_text(allocator, metadata.*Text);
  });
}

}  // namespace

void add_metadata(Api& api) {
  using Metadata = OrtModelMetadata;
  api.SessionGetModelMetadata =
      guarded([](const OrtSession& session, Metadata*& out) { out = metadata_of(session.session.model()); });
  api.ReleaseModelMetadata = release;
  api.ModelMetadataGetProducerName = getter<&Metadata::producer_name>();
  api.ModelMetadataGetGraphName = getter<&Metadata::graph_name>();
  api.ModelMetadataGetDomain = getter<&Metadata::domain>();
  api.ModelMetadataGetDescription = getter<&Metadata::description>();
  api.ModelMetadataGetGraphDescription = getter<&Metadata::graph_description>();
  api.ModelMetadataGetVersion = guarded([](const Metadata& metadata, int64_t& out) { out = metadata.version; });
  api.ModelMetadataLookupCustomMetadataMap =
      guarded([](const Metadata& metadata, OrtAllocator& allocator, std::string_view key, char*& out) {
        const auto found = metadata.custom.find(std::string(key));
        out = found != metadata.custom.end() ? copy_text(allocator, found->second) : nullptr;
      });
  api.ModelMetadataGetCustomMetadataMapKeys =
      guarded([](const Metadata& metadata, OrtAllocator& allocator, char**& out, int64_t& count) {
        std::vector<std::string> keys;
        keys.reserve(metadata.custom.size());
        for (const auto& [key, value] : metadata.custom) keys.push_back(key);
        out = copy_texts(allocator, keys);
        count = std::ssize(keys);
      });
}

}  // namespace tenon::ort
