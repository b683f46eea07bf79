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
      {"emulator", {"core", "ptx_tools"}},
      {"backends", {"core", "emulator"}},
      {"workloads", {"core"}},
      {"record", {"core", "ptx_tools"}},
      {"report", {"core", "ptx_tools", "record"}},
      {"pictures", {"core"}},
      {"pair_file", {"core", "ptx_tools"}},
      {"runner",
       {"core", "ptx_tools", "emulator", "pictures", "backends", "workloads", "pair_file",
        "record"}},
      {"library", {"core", "workloads", "cli"}},
      {"capi", {"core", "backends", "workloads"}},
      {"cli", {"core", "workloads", "pair_file", "record", "report", "runner"}}};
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
                         : folder == "backends" || folder == "record" || !is_api_header(header))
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

/// Top folders are found and not listed, so that a new one is checked too.
std::vector<Path> cpp_files() {
  std::vector<Path> files;
  for (const Path& entry : std::filesystem::directory_iterator(".")) {
    const std::string top = entry.filename();
    if (!is_directory(entry) || top.starts_with('.') || top.starts_with("build") ||
        exists(entry / "CMakeCache.txt"))
      continue;
    for (const Path& file : std::filesystem::recursive_directory_iterator(top)) {
      if (file.extension() == ".cpp" || file.extension() == ".hpp") files.push_back(file);
    }
  }
  return files;
}

/// The pattern is read from the build's own file, so that the two cannot drift apart.
std::regex unit_pattern() {
  const std::string text = read_file("cmake/unity.cmake");
  const std::string before = "set(twinkern_unit_pattern \"";
  const std::string rest = text.substr(text.find(before)).substr(before.size());
  return std::regex(rest.substr(0, rest.find('"')));
}

/// These files are each a program or a library of their own, or are compiled alone.
bool is_in_no_unit(const Path& file) {
  return contains(Strings{"benchmarks", "capi", "tests/fakes"}, file.parent_path().string()) ||
         (file.parent_path() == "tests/fuzz" && file.filename() != "ptx_fuzzer.cpp");
}

// In a unit, two local functions of one name would overload and could take each other's calls.
TEST(Layering, NoTwoFilesOfAFolderShareALocalFunctionsName) {
  const std::regex pattern = unit_pattern();
  std::map<std::pair<std::string, std::string>, Path> owners;
  for (const Path& file : cpp_files()) {
    if (file.extension() != ".cpp" || is_in_no_unit(file)) continue;
    const std::string folder = file.parent_path();
    std::smatch unit;
    ASSERT_TRUE(std::regex_search(folder, unit, pattern)) << file;
    for (const std::string& name : local_functions(read_file(file))) {
      const auto [owner, is_new] = owners.try_emplace({unit.str(), name}, file);
      EXPECT_TRUE(is_new) << name << " is in " << owner->second << " and " << file;
    }
  }
  EXPECT_GT(owners.size(), 500U);
}

TEST(Layering, NoFolderHoldsMoreThan32SourceFiles) {
  std::map<Path, int> counts;
  for (const Path& file : cpp_files()) ++counts[file.parent_path()];
  for (const auto& [folder, count] : counts) EXPECT_LE(count, 32) << folder;
  EXPECT_GT(counts.size(), 50U);
}

}  // namespace
}  // namespace twinkern::test
