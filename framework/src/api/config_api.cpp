#include "api/handles.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "platform/folders.hpp"

using namespace tenon::core;

namespace {

// `make_layer` reads the arguments, and returns what they do to a config.
template <class MakeLayer>
tenon_status add_layer(tenon_config* config, tenon_error** error, const MakeLayer& make_layer) {
  return api_call(error, [&] { required(config, "the config").add(make_layer()); });
}

Path working_directory() {
  std::error_code gone;
  return std::filesystem::current_path(gone);
}

Path user_config_file() {
  if (Path named = environment_path("TENON_CONFIG"); !named.empty()) return named;
  const Path folder = user_config_folder();
  const Path file = folder / "tenon" / "tenon.yaml";
  return !folder.empty() && file_status(file) ? file : Path();
}

std::string backend_name(const char* given) {
  std::string name = canonical_key(required_name(given, "the backend's name"));
  if (name.find_first_of(":/\\. ") != std::string::npos || name == Ledger::kHostMemory)
    invalid(quote(given), " can't be a backend's name");
  return name;
}

std::shared_ptr<LentContext> copy_of(const tenon_native_context& given) {
  constexpr uint32_t kMostBytes = 4096;
  const uint32_t bytes = required(static_cast<const uint32_t*>(given.handles), "the context's handles");
  if (bytes < sizeof(uint32_t) || bytes > kMostBytes) invalid("the struct_size of the context's handles is ", bytes);
  if ((given.lock == nullptr) != (given.unlock == nullptr)) invalid("the context has only one of lock and unlock");
  auto lent = std::make_shared<LentContext>();
  lent->handles.resize(bytes / 8 + 1);
  std::memcpy(lent->handles.data(), given.handles, bytes);
  lent->enabled_features = text_or_empty(given.enabled_features);
  lent->masked_features = text_or_empty(given.masked_features);
  lent->abi = {sizeof(tenon_native_context),
               lent->handles.data(),
               lent->enabled_features.c_str(),
               lent->masked_features.c_str(),
               given.lock,
               given.unlock,
               given.context};
  return lent;
}

}  // namespace

ConfigState::ConfigState() : config(shipped_config(library_folder())) {}

// A layer that fails halfway changes nothing.
void ConfigState::add(Layer layer) {
  ConfigState changed = *this;
  layer(changed);
  changed.layers.push_back(std::move(layer));
  *this = std::move(changed);
}

ConfigState ConfigState::read_again() const {
  ConfigState again;
  for (const Layer& layer : layers) layer(again);
  again.layers = layers;
  return again;
}

tenon_status TENON_CALL tenon_config_create(tenon_config** out_config, tenon_error** error) {
  return api_create(out_config, error, [] { return std::make_unique<tenon_config>(); });
}

tenon_status TENON_CALL tenon_config_use_environment(tenon_config* config, const char* path, tenon_error** error) {
  return add_layer(config, error, [&] {
    return [named = path != nullptr ? required_path(path) : Path(), folder = working_directory()](ConfigState& state) {
      const Path cache = user_cache_folder();
      if (state.config.cache_dir.empty() && !cache.empty()) {
        state.config.cache_dir = cache / "tenon";
        state.config.origins["cache_dir"] = "the environment";
      }
      const Path file = named.empty() ? user_config_file() : named;
      if (!file.empty()) state.config.apply_file(folder == working_directory() ? file : folder / file);
      state.environment_plugin_dirs = environment_path_list("TENON_PLUGIN_PATH");
    };
  });
}

tenon_status TENON_CALL tenon_config_add_file(tenon_config* config, const char* path, tenon_error** error) {
  return add_layer(config, error, [&] {
    return [file = required_path(path), folder = working_directory()](ConfigState& state) {
      state.config.apply_file(folder == working_directory() ? file : folder / file);
    };
  });
}

tenon_status TENON_CALL tenon_config_add_text(tenon_config* config, const char* yaml, tenon_error** error) {
  return add_layer(config, error, [&] {
    return [text = std::string(required_text(yaml, "the text")), folder = working_directory()](ConfigState& state) {
      state.config.apply_text(text, "config", folder);
    };
  });
}

tenon_status TENON_CALL tenon_config_set(tenon_config* config, const char* setting, tenon_error** error) {
  return add_layer(config, error, [&] {
    return [text = std::string(required_text(setting, "the setting")),
            folder = working_directory()](ConfigState& state) { state.config.apply_setting(text, folder); };
  });
}

tenon_status TENON_CALL tenon_config_add_plugin_dir(tenon_config* config, const char* path, tenon_error** error) {
  return add_layer(config, error, [&] {
    if (!is_folder(required_path(path))) fail(TENON_NOT_FOUND, path, ": there is no such plugin folder");
    return [folder = std::filesystem::absolute(required_path(path))](ConfigState& state) {
      state.first_plugin_dirs.push_back(folder);
    };
  });
}

tenon_status TENON_CALL tenon_config_set_cache_dir(tenon_config* config, const char* path, tenon_error** error) {
  return add_layer(config, error, [&] {
    return [folder = std::filesystem::absolute(expand_path(to_utf8(required_path(path))))](ConfigState& state) {
      state.config.cache_dir = folder;
      state.config.origins["cache_dir"] = "the app";
    };
  });
}

tenon_status TENON_CALL tenon_config_declare_flag(tenon_config* config, const tenon_flag* flag,
                                                  const char*(TENON_CALL* compute)(void* context), void* context,
                                                  tenon_error** error) {
  return add_layer(config, error, [&] {
    AppFlag declared{Flag::of(read_options(&required(flag, "the flag")))};
    if (!declared.flag.has_default) {
      if (compute == nullptr)
        invalid("the flag ", declared.flag.name, " has neither a default nor a way to compute one");
      declared.compute = [own = declared.flag, compute, context] {
        return own.checked(std::string(required_text(compute(context), "a computed flag")), "its computed value");
      };
    }
    return [declared](ConfigState& state) {
      const auto is_same = [&](const AppFlag& other) { return other.flag.name == declared.flag.name; };
      if (std::ranges::any_of(state.config.app_flags, is_same)) invalid("there is already a flag ", declared.flag.name);
      state.config.app_flags.push_back(declared);
    };
  });
}

tenon_status TENON_CALL tenon_config_add_backend(tenon_config* config, const tenon_app_backend* backend,
                                                 tenon_error** error) {
  return api_call(error, [&] {
    const tenon_app_backend given = read_options(&required(backend, "the backend"));
    const auto loan = std::make_shared<Loan>();
    LinkedPlugin linked{backend_name(given.name),
                        &required(given.table, "the backend's table"),
                        given.priority,
                        {},
                        given.context,
                        loan};
    if (given.initialize != nullptr) {
      linked.initialize = [given] {
        tenon_error* failure = nullptr;
        const tenon_status status = given.initialize(given.context, &failure);
        check_callback(status, failure, "its initialiser");
      };
    }
    required(config, "the config").add([linked](ConfigState& state) {
      if (std::ranges::count(state.linked_plugins, linked.name, &LinkedPlugin::name) != 0)
        invalid("there is already a backend ", quote(linked.name));
      state.linked_plugins.push_back(linked);
    });
    loan->arm(given.release, given.context);
  });
}

tenon_status TENON_CALL tenon_config_lend_context(tenon_config* config, const char* backend,
                                                  const tenon_native_context* context, tenon_release release,
                                                  tenon_error** error) {
  return api_call(error, [&] {
    const std::shared_ptr<LentContext> lent = copy_of(read_options(&required(context, "the context")));
    const auto loan = std::make_shared<Loan>();
    lent->backend = backend_name(backend);
    lent->loan = loan;
    required(config, "the config").add([lent](ConfigState& state) {
      if (std::ranges::count(state.lent_contexts, lent->backend, &LentContext::backend) != 0)
        invalid(quote(lent->backend), " has been lent a context already");
      state.lent_contexts.push_back(lent);
    });
    loan->arm(release, lent->abi.context);
  });
}

TENON_DEFINE_COUNTING(tenon_config)
