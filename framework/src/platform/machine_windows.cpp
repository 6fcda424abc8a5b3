#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/machine.hpp"
#include "platform/system.hpp"
#include "platform/windows.hpp"

namespace tenon::core {
namespace {

// GetVersionEx would tell the newest version that the app's manifest knows.
std::string windows_version() {
  using GetVersion = LONG(WINAPI*)(OSVERSIONINFOW*);
  const auto get = reinterpret_cast<GetVersion>(
      reinterpret_cast<void (*)()>(::GetProcAddress(::GetModuleHandleW(L"ntdll.dll"), "RtlGetVersion")));
  OSVERSIONINFOW version{sizeof(OSVERSIONINFOW)};
  if (get == nullptr || get(&version) != 0) return "";
  return concat(version.dwMajorVersion, '.', version.dwMinorVersion, '.', version.dwBuildNumber);
}

std::string firmware_text(const wchar_t* name) {
  std::array<wchar_t, 256> text{};
  auto bytes = static_cast<DWORD>(sizeof(text));
  const LSTATUS status = ::RegGetValueW(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System\BIOS)", name, RRF_RT_REG_SZ,
                                        nullptr, text.data(), &bytes);
  return status == ERROR_SUCCESS ? std::string(trim(to_utf8(text.data()))) : "";
}

}  // namespace

std::map<std::string, std::string> machine_facts(const Path& /*root*/) {
  SYSTEM_POWER_STATUS power{};
  const bool is_on_battery = ::GetSystemPowerStatus(&power) != 0 && power.ACLineStatus == 0;
  std::map<std::string, std::string> facts{{"os", os_name()},
                                           {"arch", architecture_name()},
                                           {"os_release", windows_version()},
                                           {"os_version", windows_version()},
                                           {"machine_vendor", firmware_text(L"SystemManufacturer")},
                                           {"machine_model", firmware_text(L"SystemProductName")},
                                           {"on_battery", is_on_battery ? "true" : "false"}};
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

}  // namespace tenon::core
