#include <gtest/gtest.h>

#include "core/files.hpp"
#include "core/text.hpp"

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
      {"runner", {"core", "ptx_tools", "pictures", "backends", "workloads"}},
      {"library", {"core", "workloads", "cli"}},
      {"capi", {"core", "backends", "workloads"}},
      {"cli", {"core", "report", "runner"}}};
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

}  // namespace
}  // namespace twinkern::test
