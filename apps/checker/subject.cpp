#include "subject.hpp"

#include "platform/folders.hpp"
#include "platform/library.hpp"

namespace tenon::checker {
namespace {

tenon_plugin real;
std::atomic<CancelFlag*> next_to_cancel{nullptr};

void enter(std::string_view call) {
  tell(Kind::kCall, std::string(call));
  if (call != "run" && call != "compute") return;
  if (CancelFlag* flag = next_to_cancel.exchange(nullptr)) *flag = true;
}

tenon_plugin watched_table() {
  tenon_plugin table = real;
  table.struct_size = sizeof(tenon_plugin);
#define WATCH(name) \
  if (real.name != nullptr) table.name = [](auto... arguments) { return enter(#name), real.name(arguments...); }
  WATCH(create_backend);
  WATCH(release_backend);
  WATCH(list_devices);
  WATCH(open_device);
  WATCH(release_device);
  WATCH(supports);
  WATCH(compute);
  WATCH(prepare);
  WATCH(release_program);
  WATCH(create_execution);
  WATCH(release_execution);
  WATCH(bind);
  WATCH(run);
  WATCH(wait);
  WATCH(create_buffer);
  WATCH(release_buffer);
  WATCH(upload);
  WATCH(download);
  WATCH(get_extension);
#undef WATCH
  return table;
}

}  // namespace

Subject::Subject(CheckRequest request)
    : request_(std::move(request)), pool_(std::make_shared<ThreadPool>(request_.threads)) {
  try {
    entry_ = reinterpret_cast<decltype(entry_)>(load_function(path_from_utf8(request_.file), "tenon_plugin_entry"));
  } catch (const Error& error) {
    throw Fault{error.what(), "Build a shared library that exports tenon_plugin_entry, and link all that it uses."};
  }
  const tenon_plugin* table = entry(TENON_ABI_VERSION);
  require(table != nullptr, "it refuses this host", "Return the table when the major parts of the versions are equal.");
  real = read_sized(table);
}

const tenon_plugin* Subject::entry(uint32_t host_version) const {
  enter("tenon_plugin_entry");
  return entry_(host_version);
}

std::shared_ptr<const Plugin> Subject::create() const {
  const tenon_plugin table = watched_table();
  const FileCache cache(path_from_utf8(request_.cache_folder), build_of_file(path_from_utf8(request_.file)));
  return std::make_shared<const Plugin>(
      &table, std::make_unique<LentServices>(
                  name(), pool_, [](tenon_log_level, const std::string&) {}, cache, [](const char*, int64_t) {}));
}

OpenDevice Subject::open(const std::string& id, const std::string& disabled_features) const {
  const std::shared_ptr<const Plugin> plugin = create();
  plugin->list_devices();
  return {std::make_shared<const Device>(Device{name(), id}),
          std::make_shared<Link>(plugin, sdk::OpenArgs{id, request_.options, disabled_features})};
}

std::vector<Definition> Subject::ops() const {
  CustomOps own;
  try {
    own.add(name(), create()->info().op_definitions);
  } catch (const Error& error) {
    if (error.status() != TENON_INVALID) throw;
    throw Fault{error.what(), "Correct what tenon.custom_ops or tenon.options gives."};
  }
  std::vector<Definition> all = all_definitions(own);
  // No plugin meets these.
  std::erase_if(all, [](const Definition& op) {
    const std::string_view name = op.schema->name;
    return op.schema->host || name == "Identity" || name == "Shape" || name == "Size";
  });
  return all;
}

void Subject::cancel_next_run(CancelFlag* flag) { next_to_cancel = flag; }

}  // namespace tenon::checker
