#pragma once

#include "report/html/code/code_parts.hpp"
#include "report/stored_code.hpp"

namespace twinkern::html {

/// Reads a row's files and makes its tabs. What cannot be read is said in the tab.
class RowCode {
 public:
  RowCode(ListingReader reader, const CodeBudget& budget)
      : reader_(std::move(reader)), budget_(budget), graphs_(budget) {}

  Fragments source(const StoredRun& run, const Pair& pair, const ptx::Both<std::string>& names);
  /// Gives the tabs of the PTX, the SASS and the graphs, in that order.
  std::array<Fragments, 3> compiled(const StoredRun& run, const Pair& pair,
                                    const ptx::Both<std::string>& names);

  [[nodiscard]] Strings warnings() const;

 private:
  bool has_room(std::size_t spent);
  std::string unread(const std::string& name, const std::string& why);

  ListingReader reader_;
  CodeBudget budget_;
  GraphDrawer graphs_;
  std::size_t source_bytes_ = 0;
  std::size_t compiled_bytes_ = 0;
  bool left_out_ = false;
  Strings unread_;
  std::size_t unread_count_ = 0;
};

}  // namespace twinkern::html
