#pragma once

#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <string>
#include <thread>

#include "core/system/files.hpp"
#include "core/system/host.hpp"
#include "core/system/process.hpp"
#include "core/util/version.hpp"

namespace twinkern {

/// A miss is only remembered for the exit status, so that every figure is still printed.
class Scorecard {
 public:
  void add(const std::string& figure, const std::string& target, bool met) {
    std::cout << fmt::format("{:<6}  {} (target: {})\n", met ? "met" : "MISSED", figure, target);
    rows_.push_back({{"figure", figure}, {"target", target}, {"met", met}});
    missed_ = missed_ || !met;
  }

  void add_without_target(const std::string& figure) {
    std::cout << fmt::format("{:<6}  {}\n", "", figure);
    rows_.push_back({{"figure", figure}});
  }

  /// Also stores the figures where TWINKERN_SCORECARD names a file, since the manual's tables are
  /// generated from such files.
  [[nodiscard]] int exit_status() const {
    if (const std::string file = environment("TWINKERN_SCORECARD"); !file.empty()) {
      const nlohmann::json scorecard{{"commit", tool_commit()},
                                     {"cpu", host_cpu()},
                                     {"cores", std::thread::hardware_concurrency()},
                                     {"gpu", first_gpu()},
                                     {"rows", rows_}};
      write_file(file, scorecard.dump(1) + '\n');
    }
    return missed_ ? 1 : 0;
  }

 private:
  static std::string first_gpu() {
    if (!find_program("nvidia-smi")) return "";
    return trim(run_process({"nvidia-smi", "--id=0", "--query-gpu=name,driver_version",
                             "--format=csv,noheader"})
                    .out);
  }

  nlohmann::json rows_ = nlohmann::json::array();
  bool missed_ = false;
};

}  // namespace twinkern
