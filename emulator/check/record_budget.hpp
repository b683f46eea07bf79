#pragma once

#include "core/util/errors.hpp"
#include "core/util/text.hpp"

namespace twinkern::emulator {

/// A RecordBudget limits the host's memory that the records of one launch take.
class RecordBudget {
 public:
  explicit RecordBudget(std::uint64_t bytes) : limit_(bytes) {}

  /// Throws Unsupported past the limit.
  void spend(std::uint64_t bytes) {
    spent_ += bytes;
    if (spent_ <= limit_) return;
    throw Unsupported("the record of one launch's accesses would take over " +
                      format_bytes(static_cast<double>(limit_)) + "; give a smaller --size");
  }

 private:
  std::uint64_t limit_;
  std::uint64_t spent_ = 0;
};

}  // namespace twinkern::emulator
