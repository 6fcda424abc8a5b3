#include "shared/errors.hpp"

namespace tenon::ort {
namespace {

OrtErrorCode code_of(tenon_status status) {
  switch (status) {
    case TENON_INVALID: return ORT_INVALID_ARGUMENT;
    case TENON_UNSUPPORTED: return ORT_NOT_IMPLEMENTED;
    case TENON_NOT_FOUND: return ORT_NO_SUCHFILE;
    case TENON_DEVICE_LOST:
    case TENON_DATA_LOST: return ORT_EP_FAIL;
    default: return ORT_FAIL;
  }
}

}  // namespace

OrtStatus* current_status(decltype(OrtApi::CreateStatus) create) noexcept {
  try {
    throw;
  } catch (const Failure& error) {
    return create(error.code(), error.what());
  } catch (const Error& error) {
    return create(code_of(error.status()), error.what());
  } catch (const sdk::Error& error) {
    return create(code_of(error.status()), error.what());
  } catch (const std::bad_alloc&) {
    return create(ORT_FAIL, "out of memory");
  } catch (const std::exception& error) {
    return create(ORT_RUNTIME_EXCEPTION, error.what());
  } catch (...) {
    return create(ORT_RUNTIME_EXCEPTION, "unknown exception");
  }
}

}  // namespace tenon::ort
