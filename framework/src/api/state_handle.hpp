#pragma once

#include "api/handles.hpp"
#include "runtime/state.hpp"

struct tenon_state : tenon::core::CountedInProcess {
  tenon_state(tenon_session& given, std::vector<tenon::core::Carry> wanted, int64_t capacity);

  std::unique_ptr<tenon_session, decltype(&tenon_session_release)> session;
  tenon::core::State state;
  std::vector<tenon_carry> carries;
};
