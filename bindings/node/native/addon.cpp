// The addon's entry, and its functions for tensors.
#include "exports.hpp"

namespace tenon::node {
namespace {

size_t offset_of(const Napi::Value& value) { return static_cast<size_t>(integer_of(value)); }

Reply reply_with_elements(const Tensor& tensor) {
  tensor.bytes();
  return [tensor](Napi::Env env) { return parcel_of(env, tensor, false); };
}

void export_tensors(Exports& exports) {
  exports.add("allocate", [](Arguments given) {
    return handle_of(given.Env(),
                     allocate_tensor(static_cast<tenon_dtype>(integer_of(given[0])), list_of(given[1], integer_of)));
  });
  exports.add("write",
              [](Arguments given) { write_bytes(object_of<Tensor>(given[0]), offset_of(given[1]), given[2]); });
  exports.add("read", [](Arguments given) { read_bytes(object_of<Tensor>(given[0]), offset_of(given[1]), given[2]); });
  exports.add("device",
              [](Arguments given) { return Napi::String::New(given.Env(), object_of<Tensor>(given[0]).device()); });
  exports.add("download", [](Arguments given) {
    return in_task(given, [tensor = object_of<Tensor>(given[1])] {
      if (tensor.device().empty()) return reply_with_elements(tensor);
      const Tensor copy(tensor.dtype(), {tensor.dims().begin(), tensor.dims().end()});
      tensor.copy_to(copy);
      return reply_with_elements(copy);
    });
  });
  exports.add("loadTensor", [](Arguments given) {
    return in_task(given, [path = text_of(given[1])] { return reply_with_elements(Tensor::load(path)); });
  });
  exports.add("saveTensor", [](Arguments given) {
    return in_task(given,
                   [tensor = tensor_of(given[1]), path = text_of(given[2])] { return tensor.save(path), nothing(); });
  });
}

Napi::Object start(Napi::Env env, Napi::Object object) {
  env.SetInstanceData(new Loop(env));
  object.Set("version", tenon_version());
  Exports exports(object);
  exports.add("setErrorMaker",
              [](Arguments given) { Loop::of(given.Env()).set_error_maker(given[0].As<Napi::Function>()); });
  exports.add("dispose", [](Arguments given) { dispose(given[0]); });
  export_tensors(exports);
  export_hosts(exports);
  export_sessions(exports);
  return object;
}

}  // namespace

NODE_API_MODULE(tenon, start)

}  // namespace tenon::node
