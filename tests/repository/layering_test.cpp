#include <gtest/gtest.h>

#include <regex>
#include <set>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern::test {
namespace {

bool is_api_header(const std::string& header) {
  return header.starts_with("CL/") || header.starts_with("cuda") || header.starts_with("nvrtc") ||
         header.starts_with("nvml") || header.starts_with("mpi") || header.starts_with("SDL");
}

TEST(Layering, IncludesPointOneWay) {
  const std::map<std::string, Strings> may_include{
      {"core", {}},
      {"ptx_tools", {}},
      {"backends", {"core"}},
      {"workloads", {"core"}},
      {"report", {"core", "ptx_tools"}},
      {"pictures", {"core"}},
      {"pair_file", {"core"}},
      {"runner", {"core", "ptx_tools", "pictures", "backends", "workloads", "pair_file"}},
      {"library", {"core", "workloads", "cli"}},
      {"capi", {"core", "backends", "workloads"}},
      {"cli", {"core", "workloads", "pair_file", "report", "runner"}}};
  std::size_t includes = 0;
  for (const auto& [folder, allowed] : may_include) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      // The program's `main` joins the command line to a catalogue.
      if (!entry.is_regular_file() || entry.path() == "cli/twinkern.cpp") continue;
      for (const std::string& line : split(read_file(entry.path()), '\n')) {
        if (!line.starts_with("#include ")) continue;
        ++includes;
        const std::string header = line.substr(10);
        const std::string top = split(header, '/')[0];
        const bool ours = line[9] == '"';
        EXPECT_TRUE(ours ? top == folder || contains(allowed, top)
                         : folder == "backends" || !is_api_header(header))
            << entry.path() << ": " << line;
      }
    }
  }
  EXPECT_GT(includes, 100U);
}

/// The functions in a file's unnamed namespaces, each with the namespace around it. It counts on
/// clang-format, which starts their definitions in the first column.
std::set<std::string> local_functions(const std::string& text) {
  std::set<std::string> names;
  std::string outer;
  bool is_local = false;
  for (const std::string& line : split(text, '\n')) {
    if (line == "namespace {" || line == "}  // namespace") {
      is_local = line == "namespace {";
    } else if (line.starts_with("namespace ")) {
      outer = split(line, ' ')[1];
    } else if (is_local && !line.empty() && (std::isalpha(line[0]) != 0 || line[0] == '[')) {
      static const std::regex function(R"(^[^=]*?[ &*]([a-z_0-9]+)\()");
      if (std::smatch found; std::regex_search(line, found, function))
        names.insert(outer + "::" + found.str(1));
    }
  }
  return names;
}

// A folder is compiled as one unit, where such a pair would overload and could take each other's
// calls.
TEST(Layering, NoTwoFilesOfAFolderShareALocalFunctionsName) {
  std::map<std::pair<std::filesystem::path, std::string>, std::filesystem::path> owners;
  for (const char* top : {"backends", "cli", "core", "pictures", "ptx_tools", "report", "runner",
                          "workloads", "pair_file", "tests"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(top)) {
      const std::filesystem::path& file = entry.path();
      if (file.extension() != ".cpp") continue;
      for (const std::string& name : local_functions(read_file(file))) {
        const auto [owner, is_new] = owners.try_emplace({file.parent_path(), name}, file);
        EXPECT_TRUE(is_new) << name << " is in " << owner->second << " and " << file;
      }
    }
  }
  EXPECT_GT(owners.size(), 500U);
}

}  // namespace
}  // namespace twinkern::test
