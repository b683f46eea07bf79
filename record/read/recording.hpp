#pragma once

#include <map>
#include <optional>

#include "core/system/files.hpp"
#include "core/util/text.hpp"
#include "record/format/records.hpp"

namespace twinkern::record {

/// A LaunchEvent is a launch that the API took.
struct LaunchEvent : Launch {
  Id number = 0;              ///< The number counts all launches of the process from 1.
  std::uint64_t ordinal = 0;  ///< The ordinal counts those of its kernel, as --launch does.
  std::optional<std::uint64_t> nanoseconds{};
};

using Event = std::variant<Content, LaunchEvent, Transfer>;

/// A Trace is what one process did with one API. Every Id in it is valid.
struct Trace {
  Process process{};
  std::vector<Code> codes{};
  std::vector<Kernel> kernels{};
  std::vector<Allocation> allocations{};
  std::vector<Event> events{};  ///< The events are in the order of the program's calls.
  Strings notes{};
  /// Kernels of one name count as one, since a program may build or create a kernel many times.
  std::vector<Id> firsts_of_names{};

  [[nodiscard]] const Code& code(Id id) const { return codes.at(id - 1); }
  [[nodiscard]] const Kernel& kernel(Id id) const { return kernels.at(id - 1); }
  [[nodiscard]] const Allocation& allocation(Id id) const { return allocations.at(id - 1); }
  /// Gives the first kernel that has the name of this one.
  [[nodiscard]] Id first_of_name(Id kernel) const { return firsts_of_names.at(kernel - 1); }
  [[nodiscard]] std::vector<const LaunchEvent*> launches() const;
};

/// A Recording holds all of a file but its chunks, which stay on the disk.
struct Recording {
  Path path;
  std::uint64_t file_bytes = 0;
  Start start{};
  std::optional<End> end{};  ///< There is no end where `twinkern record` itself was killed.
  std::vector<Trace> traces{};
  /// The map gives each chunk's offset in the file, and its size.
  std::map<Hash, std::pair<std::uint64_t, std::uint32_t>> chunks{};

  /// Gives `bytes` of the blob from `offset` on, or as many as it has.
  [[nodiscard]] std::string read(const Blob& blob, std::uint64_t offset = 0,
                                 std::uint64_t bytes = UINT64_MAX) const;
};

/// Tells whether the path ends in .rec, or is a file that begins as a recording does.
bool is_recording(const Path& path);

enum class Chunks : std::uint8_t { checked, unchecked };
/// The launches' arguments take most of the memory, and a count of launches needs none.
enum class Detail : std::uint8_t { whole, without_arguments };
/// Throws InputError, with the path and the cause, for a file that is damaged or is no recording.
Recording read_recording(const Path& path, Chunks chunks = Chunks::checked,
                         Detail detail = Detail::whole);

}  // namespace twinkern::record
