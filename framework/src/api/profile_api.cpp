#include "api/documents.hpp"
#include "api/handles.hpp"

using namespace tenon;
using namespace tenon::core;

struct tenon_timing_list : Counted {
  explicit tenon_timing_list(Timings given) : timings(std::move(given)) {
    for (const auto& [node, timing] : timings) {
      entries.push_back({sizeof(tenon_timing), node[0].c_str(), node[1].c_str(), node[2].c_str(), timing.runs,
                         timing.kernel_seconds, timing.wall_seconds});
    }
    std::ranges::stable_sort(entries, std::greater(), &tenon_timing::wall_seconds);
  }

  Timings timings;
  std::vector<tenon_timing> entries;
};

tenon_status TENON_CALL tenon_profile_create(tenon_profile** out_profile, tenon_error** error) {
  return api_create(out_profile, error, [] { return std::make_unique<tenon_profile>(); });
}

tenon_status TENON_CALL tenon_profile_trace(const tenon_profile* profile, tenon_text** out_json, tenon_error** error) {
  return api_create(out_json, error, [&] {
    return std::make_unique<tenon_text>(trace_document(required(profile, "the profile").profile.spans()));
  });
}

tenon_status TENON_CALL tenon_profile_timings(const tenon_profile* profile, tenon_timing_list** out_list,
                                              tenon_error** error) {
  return api_create(out_list, error, [&] {
    return std::make_unique<tenon_timing_list>(required(profile, "the profile").profile.timings());
  });
}

size_t TENON_CALL tenon_timing_list_count(const tenon_timing_list* list) {
  return list != nullptr ? list->entries.size() : 0;
}

const tenon_timing* TENON_CALL tenon_timing_list_at(const tenon_timing_list* list, size_t index) {
  return index < tenon_timing_list_count(list) ? &list->entries[index] : nullptr;
}

TENON_DEFINE_COUNTING(tenon_profile)
TENON_DEFINE_COUNTING(tenon_timing_list)
