// tenon-opgen turns op definitions into typed calls for C++, Java and TypeScript, and a reference.
#include <boost/program_options.hpp>
#include <iostream>

#include "base/text.hpp"
#include "overlay.hpp"
#include "platform/files.hpp"
#include "platform/folders.hpp"
#include "writers.hpp"

namespace {

namespace po = boost::program_options;
using namespace tenon;
using namespace tenon::opgen;

po::options_description usage() {
  const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
  po::options_description options("Usage: tenon-opgen --ops DIR [OPTION]...\n\nOptions", 120);
  auto add = options.add_options();
  add("help,h", "show this help");
  add("ops", po::value<Lines>()->required()->value_name("DIR"), "a folder of definitions; may be repeated");
  add("overlay", po::value<Lines>()->value_name("DIR"), "a folder of overlays; a later one wins");
  add("cpp", text("FILE"), "write a C++ header");
  add("cpp-namespace", text("NAME")->default_value("tenon::ops"), "its namespace");
  add("java", text("DIR"), "write Java classes");
  add("java-package", text("NAME")->default_value("tenon.ops"), "their base package");
  add("typescript", text("FILE"), "write a TypeScript module");
  add("typescript-import", text("NAME")->default_value("tenon"), "where it imports Tenon from");
  add("markdown", text("FILE"), "write the reference");
  add("licence", text("FILE"), "the lines that start each file; by default the Apache licence's identifier");
  return options;
}

Style style_of(const po::variables_map& given) {
  const auto text = [&](const char* name) { return given[name].as<std::string>(); };
  Style style{"SPDX-License-Identifier: Apache-2.0", text("cpp-namespace"), text("java-package"),
              text("typescript-import")};
  if (!core::is_dotted_name(one_line(style.cpp_namespace, {{"::", "."}, {".", "?"}})))
    throw po::error("--cpp-namespace must be like acme::ops");
  if (!core::is_dotted_name(style.java_package)) throw po::error("--java-package must be like com.acme.ops");
  style.typescript_import = one_line(style.typescript_import, {{"\\", "\\\\"}, {"'", "\\'"}});
  if (given.count("licence") != 0)
    style.licence = core::decode_text_file(core::read_file(core::path_from_utf8(text("licence"))));
  return style;
}

std::vector<core::Path> folders_of(const po::variable_value& given) {
  std::vector<core::Path> folders;
  for (const std::string& name : given.empty() ? Lines() : given.as<Lines>())
    folders.push_back(core::path_from_utf8(name));
  return folders;
}

// An op may have been renamed. Files that someone wrote are left alone.
void remove_old_classes(const core::Path& package) {
  if (!std::filesystem::is_directory(package)) return;
  std::vector<core::Path> old;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(package)) {
    const bool is_class = entry.is_regular_file() && entry.path().extension() == ".java";
    if (is_class && core::read_file(entry).find("// " + std::string(kDoNotEdit) + "\npackage ") != std::string::npos)
      old.push_back(entry);
  }
  for (const core::Path& file : old) std::filesystem::remove(file);
}

void generate(const po::variables_map& given) {
  const Style style = style_of(given);
  const std::vector<ApiOp> ops = apply_overlays(core::read_ops(folders_of(given["ops"])), folders_of(given["overlay"]));
  const Groups groups = group_ops(ops);
  const auto wants = [&](const char* name) { return given.count(name) != 0; };
  const auto path = [&](const char* name) { return given[name].as<std::string>(); };
  Files files;
  if (wants("cpp")) files[path("cpp")] = write_cpp(groups, style);
  if (wants("typescript")) files[path("typescript")] = write_typescript(groups, style);
  if (wants("markdown")) files[path("markdown")] = write_markdown(ops, groups, style);
  for (auto& [name, text] : wants("java") ? write_java(groups, style) : Files())
    files[path("java") + '/' + name] = std::move(text);
  if (wants("java"))
    remove_old_classes(core::path_from_utf8(path("java") + '/' + one_line(style.java_package, {{".", "/"}})));
  for (const auto& [name, text] : files) {
    const core::Path file = std::filesystem::absolute(core::path_from_utf8(name));
    core::make_folders(file.parent_path());
    core::write_file_atomically(file, {text});
  }
  Lines skipped;
  for (const ApiOp& op : ops) {
    if (op.visibility == Visibility::kSkipped) skipped.push_back(op.id);
  }
  if (!skipped.empty()) std::cout << "Skipped: " << core::join(skipped, ", ") << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const po::options_description options = usage();
  po::variables_map given;
  po::store(po::command_line_parser(argc, argv).options(options).positional({}).run(), given);
  if (given.count("help") != 0) {
    std::cout << options;
    return 0;
  }
  po::notify(given);
  generate(given);
  return 0;
} catch (const po::error& error) {
  std::cerr << "tenon-opgen: " << error.what() << '\n';
  return 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
