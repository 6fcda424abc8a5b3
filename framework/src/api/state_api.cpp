#include "api/state_handle.hpp"

using namespace tenon;
using namespace tenon::core;

tenon_state::tenon_state(tenon_session& given, std::vector<Carry> wanted, int64_t capacity)
    : session((tenon_session_retain(&given), &given), tenon_session_release),
      state(given.session, std::move(wanted), capacity) {
  for (const Carry& carry : state.carries()) carries.push_back({carry.output.c_str(), carry.input.c_str()});
}

tenon_status TENON_CALL tenon_state_create(tenon_session* session, const tenon_state_options* options,
                                           tenon_state** out_state, tenon_error** error) {
  return api_create(out_state, error, [&] {
    const tenon_state_options given = read_options(options);
    std::vector<Carry> carries;
    for (const tenon_carry& each : required_list(given.carries, given.carry_count, "the list of carries"))
      carries.push_back({required_name(each.output, "an output's name"), required_name(each.input, "an input's name")});
    return std::make_unique<tenon_state>(required(session, "the session"), std::move(carries), given.capacity);
  });
}

const tenon_carry* TENON_CALL tenon_state_carry(const tenon_state* state, size_t index) {
  return state != nullptr && index < state->carries.size() ? &state->carries[index] : nullptr;
}

int64_t TENON_CALL tenon_state_length(const tenon_state* state) { return state != nullptr ? state->state.length() : 0; }

tenon_status TENON_CALL tenon_state_reset(tenon_state* state, tenon_error** error) {
  return tenon_state_truncate(state, 0, error);
}

tenon_status TENON_CALL tenon_state_truncate(tenon_state* state, int64_t length, tenon_error** error) {
  return api_call(error, [&] { required(state, "the state").state.truncate(length); });
}

tenon_status TENON_CALL tenon_state_read(tenon_state* state, const char* name, tenon_tensor** out_tensor,
                                         tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    return std::make_unique<tenon_tensor>(required(state, "the state").state.read(required_name(name, "the name")));
  });
}

TENON_DEFINE_COUNTING(tenon_state)
