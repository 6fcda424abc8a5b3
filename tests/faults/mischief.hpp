// What the fault plugin asks of the operating system.
#pragma once

#include <filesystem>

#include "tenon/abi/plugin.h"

namespace tenon::mischief {

std::filesystem::path own_file();
decltype(&tenon_plugin_entry) entry_of(const std::filesystem::path& plugin);

void crash();
void leak_a_handle();

// Writes this to each channel of the worker.
void garble(std::string_view text);

}  // namespace tenon::mischief
