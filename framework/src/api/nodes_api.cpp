#include "api/documents.hpp"
#include "api/handles.hpp"

using namespace tenon;
using namespace tenon::core;

static_assert(static_cast<int>(Placement::Kind::kUnchecked) == TENON_NODE_UNCHECKED);

struct tenon_node_list : Counted {
  explicit tenon_node_list(RoutingSummary given) : summary(std::move(given)) {
    for (const Placement& node : summary.placements) {
      entries.push_back({.struct_size = sizeof(tenon_node_report),
                         .place = static_cast<tenon_node_place>(node.kind),
                         .name = node.name.c_str(),
                         .op = node.op.c_str(),
                         .backend = node.device ? node.device->backend.c_str() : "",
                         .device_id = node.device ? node.device->id.c_str() : "",
                         .reason = node.reason.c_str()});
    }
  }

  RoutingSummary summary;
  std::vector<tenon_node_report> entries;
};

tenon_status TENON_CALL tenon_session_nodes(const tenon_session* session, tenon_node_list** out_list,
                                            tenon_error** error) {
  return api_create(out_list, error, [&] {
    return std::make_unique<tenon_node_list>(required(session, "the session").session.routing());
  });
}

tenon_status TENON_CALL tenon_host_preview_nodes(const tenon_host* host, const tenon_model* model,
                                                 const tenon_session_options* options, tenon_node_list** out_list,
                                                 tenon_error** error) {
  return api_create(out_list, error, [&] {
    return std::make_unique<tenon_node_list>(preview_routing(
        *required(host, "the host").current(), *required(model, "the model").whole(), session_options(options)));
  });
}

tenon_status TENON_CALL tenon_node_list_explain(const tenon_node_list* list, tenon_text** out_json,
                                                tenon_error** error) {
  return api_create(out_json, error,
                    [&] { return std::make_unique<tenon_text>(routing_document(required(list, "the list").summary)); });
}

size_t TENON_CALL tenon_node_list_count(const tenon_node_list* list) {
  return list != nullptr ? list->entries.size() : 0;
}

const tenon_node_report* TENON_CALL tenon_node_list_at(const tenon_node_list* list, size_t index) {
  return index < tenon_node_list_count(list) ? &list->entries[index] : nullptr;
}

TENON_DEFINE_COUNTING(tenon_node_list)
