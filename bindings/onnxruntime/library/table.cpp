// Makes the tables. The build lists each one's slots from the header, and a slot's type decides how it refuses.
#include "library/api.hpp"
#include "slots.hpp"

namespace tenon::ort {
namespace {

constexpr size_t kSlotsOfVersion24 = 415;

// A client of a later version calls past the header's end.
template <class Table>
struct Padded {
  Table known;
  std::array<LaterApi::Function<>, 512> later;
};

OrtStatus* refusal(std::string_view function) noexcept try {
  const auto has = [&](std::string_view part) { return function.find(part) != std::string_view::npos; };
  std::string_view why;
  if (has("CustomOp") || has("Kernel")) why = ": it takes custom ops from its own plugins only";
  if (has("Sparse") || has("Indices")) why = ": it has no sparse tensors";
  if (has("Lora")) why = ": give an adapter's weights as inputs";
  if (has("Compil")) why = ": it compiles for a device when it needs to, and keeps that in its cache";
  if (has("ProviderLibrary")) why = ": it loads its own plugins only";
  fail(ORT_NOT_IMPLEMENTED, "this ONNX Runtime is Tenon, which doesn't support ", function, why);
} catch (...) {
  return current_status(make_status);
}

template <size_t Size>
struct Name {
  constexpr Name(const char (&given)[Size]) { std::copy_n(given, Size, text.begin()); }  // NOLINT(*-explicit-*)
  std::array<char, Size> text{};
};

template <Name Function, class Result, class... Arguments>
Result ORT_API_CALL refuse(Arguments... /*unread*/) noexcept {
  if constexpr (std::is_same_v<Result, OrtStatus*>) {
    return refusal(Function.text.data());
  } else if constexpr (std::is_same_v<Result, const char*>) {
    return "";
  } else {
    return Result();
  }
}

#define TENON_REFUSE(slot) table.slot = refuse<#slot>;

template <class Table>
Padded<Table> padded() {
  Padded<Table> table{};
  table.later.fill([]() noexcept { return unknown_function_status(); });
  return table;
}

template <class Table>
Padded<Table> refusing_table();

#define TENON_DEFINE_REFUSING_TABLE(Table)             \
  template <>                                          \
  Padded<Table> refusing_table() {                     \
    Padded<Table> whole = padded<Table>();             \
    auto& table = whole.known;                         \
    TENON_SLOTS_OF_##Table(TENON_REFUSE) return whole; \
  }

TENON_DEFINE_REFUSING_TABLE(OrtCompileApi)
TENON_DEFINE_REFUSING_TABLE(OrtEpApi)
TENON_DEFINE_REFUSING_TABLE(OrtInteropApi)
TENON_DEFINE_REFUSING_TABLE(OrtModelEditorApi)

// Clients fetch these in ordinary runs, and may not check for NULL.
template <class Table>
const Table* ORT_API_CALL further_table() noexcept {
  static const Padded<Table> kWhole = [] {
    Padded<Table> whole = refusing_table<Table>();
    if constexpr (std::is_same_v<Table, OrtModelEditorApi>) add_type_makers(whole.known);
    return whole;
  }();
  return &kWhole.known;
}

Api refusing_api() {
  Api table{};
  TENON_SLOTS_OF_OrtApi(TENON_REFUSE);
  table.GetCompileApi = further_table<OrtCompileApi>;
  table.GetEpApi = further_table<OrtEpApi>;
  table.GetInteropApi = further_table<OrtInteropApi>;
  table.GetModelEditorApi = further_table<OrtModelEditorApi>;
  return table;
}

void refuse_later_functions(LaterApi& table) {
  TENON_REFUSE(KernelInfoGetAttributeArray_string)
  TENON_REFUSE(GetExperimentalFunction)
  TENON_REFUSE(KernelContext_GetSyncStream)
  TENON_REFUSE(SessionOptionsSetWeightlessSourceModelBuffer)
  TENON_REFUSE(KernelContext_GetPreallocatedOutput)
  TENON_REFUSE(SessionOptionsSetEpContextDataReadFunc)
  table.GetModelPackageApi = []() noexcept -> const void* {
    static const auto kTable = padded<LaterApi::Function<>>();
    return &kTable.later;
  };
}

Padded<OrtApi> make_table() {
  Api api = refusing_api();
  refuse_later_functions(api);
  for (const auto add : {add_allocators, add_binding, add_containers, add_environment, add_memory_info, add_metadata,
                         add_pairs, add_providers, add_run_options, add_runs, add_session, add_session_options,
                         add_statuses, add_strings, add_tensors, add_type_info}) {
    add(api);
  }
  Padded<OrtApi> table = padded<OrtApi>();
  table.known = static_cast<const OrtApi&>(api);
  // By position, so that a later header serves too.
  static_assert(ORT_API_VERSION > 24 || sizeof(OrtApi) == kSlotsOfVersion24 * sizeof(void*));
  std::memcpy(reinterpret_cast<std::byte*>(&table) + kSlotsOfVersion24 * sizeof(void*),
              &static_cast<const LaterApi&>(api), sizeof(LaterApi));
  return table;
}

}  // namespace

const OrtApi& the_api() {
  static const Padded<OrtApi> kTable = make_table();
  return kTable.known;
}

void reject_null(const void* function, int position) {
#define TENON_NAME(slot) #slot,
  static constexpr std::array kNames{TENON_SLOTS_OF_OrtApi(TENON_NAME)};
  std::array<const void*, kNames.size()> slots{};
  std::memcpy(slots.data(), &the_api(), sizeof(slots));
  const auto index = static_cast<size_t>(std::ranges::find(slots, function) - slots.begin());
  invalid("argument ", position, " of ", index < kNames.size() ? kNames[index] : "this call", " is NULL");
}

}  // namespace tenon::ort
