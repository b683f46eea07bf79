#include "runner/record/record.hpp"

#include <unistd.h>

#include <fstream>

#include "core/util/errors.hpp"
#include "core/util/version.hpp"
#include "record/format/file_writer.hpp"
#include "runner/record/foreground_program.hpp"
#include "runner/record/recorder_variables.hpp"

namespace twinkern {
namespace {

bool begins_as_recording(const Path& path) {
  std::string start(record::magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == record::magic;
}

void require_place_for_recording(const Path& output) {
  std::error_code ignored;
  if (is_directory(output, ignored))
    throw InputError(output.string() + " is a folder; name a file");
  if (!exists(output, ignored)) return;
  if (!is_regular_file(output, ignored) || is_stream(output))
    throw InputError(output.string() + " is a pipe or a device, and a recording needs a file");
  if (file_size(output, ignored) > 0 && !begins_as_recording(output))
    throw InputError(output.string() +
                     " is already there, and is no recording; name another output, or delete it");
}

/// A Replacement moves the earlier file aside, and puts it back unless `commit` was called.
class Replacement {
 public:
  explicit Replacement(const Path& path) : path_(path) {
    create_directories(path.parent_path());
    if (!exists(path)) return;
    earlier_ = path.string() + ".earlier-" + std::to_string(getpid());
    rename(path, earlier_);
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  ~Replacement() {
    std::error_code ignored;
    if (is_committed_ || !has_earlier()) {
      remove(is_committed_ ? earlier_ : path_, ignored);
    } else {
      rename(earlier_, path_, ignored);
    }
  }

  [[nodiscard]] bool has_earlier() const { return !earlier_.empty(); }
  void commit() { is_committed_ = true; }

 private:
  Path path_;
  Path earlier_;
  bool is_committed_ = false;
};

}  // namespace

RecordOutcome record_program(const RecordRequest& request) try {
  require_place_for_recording(request.output);
  const Path path = weakly_canonical(absolute(request.output));
  const RecorderVariables variables(request, path);
  ForegroundProgram program;
  Replacement replacement(path);
  record::begin_recording(path, {request.command.at(0), tool_version()});
  const std::uintmax_t empty_bytes = file_size(path);
  RecordOutcome outcome{program.run(request.command, variables.all())};
  std::error_code ignored;
  outcome.keeps_earlier = replacement.has_earlier() && file_size(path, ignored) == empty_bytes &&
                          (outcome.end.status != 0 || outcome.end.signal != 0);
  if (outcome.keeps_earlier) return outcome;
  replacement.commit();
  try {
    record::finish_recording(path, outcome.end);
  } catch (const std::system_error& error) {
    outcome.fault = error.code().message();
  }
  return outcome;
} catch (const std::system_error& error) {
  throw InputError("cannot write " + request.output.string() + ": " + error.code().message());
}

bool has_recorder(record::Api api) { return !recorder_library(api).empty(); }

}  // namespace twinkern
