#pragma once

#include "record/read/recording.hpp"

namespace twinkern::record {

/// A TraceBuilder joins the records of one stream, and makes sure that they fit together.
class TraceBuilder {
 public:
  TraceBuilder(const Recording& recording, const Process& process)
      : recording_(&recording), trace_{process} {}

  /// Throws std::runtime_error where the record names what no earlier one has given.
  void add(Record record);
  Trace finish();

 private:
  void take(Code code);
  void take(CodeImage image);
  void take(Kernel kernel);
  void take(Allocation allocation);
  void take(Content content);
  void take(Launch launch);
  void take(const Outcome& outcome);
  void take(const Transfer& transfer);
  void take(const Note& note);
  void require_chunks(const Blob& blob) const;
  void require_place(const Place& place) const;

  const Recording* recording_;
  Trace trace_;
  std::vector<std::size_t> launch_events_;  ///< Each launch has this index among the events.
  std::map<std::string, std::uint64_t> ordinals_;
  std::map<std::string, Id> firsts_by_name_;
};

}  // namespace twinkern::record
