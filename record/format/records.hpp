#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

// These are the records of a recording, in format 1. docs/reference/recordings.md describes them.
// Each `members` lists a record's members in the order in which the file holds them.
namespace twinkern::record {

/// Codes, kernels, allocations and launches are each numbered from 1, in the order of their
/// records within one stream. 0 stands for none.
using Id = std::uint64_t;
using Hash = std::array<std::uint64_t, 2>;
using Extent = std::array<std::uint64_t, 3>;

/// A Blob names the chunks that hold some bytes. All chunks but the last have `chunk_bytes`.
struct Blob {
  std::uint64_t bytes = 0;
  std::vector<Hash> chunks{};
  bool operator==(const Blob&) const = default;
};
void members(auto& io, Blob& v) { io(v.bytes, v.chunks); }

/// `twinkern record` writes Start first and End last, in stream 0.
struct Start {
  std::string program;  ///< Arguments are left out, since they may set environment variables.
  std::string twinkern_version{};
};
void members(auto& io, Start& v) { io(v.program, v.twinkern_version); }

struct End {
  std::uint64_t status = 0;
  std::uint64_t signal = 0;
};
void members(auto& io, End& v) { io(v.status, v.signal); }

enum class Api : std::uint8_t { cuda, opencl };

/// A stream holds one process's use of one API, and begins with this record.
struct Process {
  Api api = Api::cuda;
  std::string program{};
};
void members(auto& io, Process& v) { io(v.api, v.program); }

enum class CodeKind : std::uint8_t { opencl_source, opencl_binary, ptx, cubin, fatbin };

struct Header {
  std::string path;  ///< The path is absolute.
  Blob text{};
};
void members(auto& io, Header& v) { io(v.path, v.text); }

/// A Code is one module that CUDA loaded, or one program that OpenCL built.
struct Code {
  CodeKind kind = CodeKind::opencl_source;
  Blob image{};  ///< The image is empty where no stored launch needs it.
  std::string options{};
  std::string folder{};  ///< Relative paths in the options and in #include start in this folder.
  std::vector<Header> headers{};
  std::uint64_t nanoseconds = 0;  ///< The build or the loading took so long.
};
void members(auto& io, Code& v) {
  io(v.kind, v.image, v.options, v.folder, v.headers, v.nanoseconds);
}

/// A CodeImage gives the image of an earlier Code, once a stored launch needs it.
struct CodeImage {
  Id code = 0;
  Blob image{};
};
void members(auto& io, CodeImage& v) { io(v.code, v.image); }

struct Kernel {
  std::string name;  ///< CUDA's name is mangled.
  Id code = 0;
  std::string device{};
  std::uint64_t architecture = 0;  ///< Only CUDA tells this, as 90 for sm_90.
  Blob cubin{};                    ///< CUDA's driver ran this machine code of the whole module.
};
void members(auto& io, Kernel& v) { io(v.name, v.code, v.device, v.architecture, v.cubin); }

enum class Channel : std::uint8_t { signed_integer, unsigned_integer, real };

struct Texel {
  Channel channel = Channel::real;
  std::uint64_t channel_bytes = 0;
  std::uint64_t channels = 0;
  bool is_normalised = false;  ///< Kernels see its integers as reals from 0 or -1 to 1.
  bool operator==(const Texel&) const = default;
};
void members(auto& io, Texel& v) { io(v.channel, v.channel_bytes, v.channels, v.is_normalised); }

enum class Addressing : std::uint8_t { clamp, border, wrap, mirror };

struct Sampling {
  Addressing addressing = Addressing::clamp;
  bool is_linear = false;
  bool has_normalised_coordinates = false;
  bool operator==(const Sampling&) const = default;
};
void members(auto& io, Sampling& v) { io(v.addressing, v.is_linear, v.has_normalised_coordinates); }

/// The host reads and writes `shared` memory with no call that a recorder could see.
enum class MemoryKind : std::uint8_t { device, shared, variable, image };

struct Allocation {
  MemoryKind kind = MemoryKind::device;
  std::uint64_t bytes = 0;
  std::string name{};  ///< Only a variable has a name, also where it is `shared`.
  /// Only an image has a size, of 1 to 3 sides. Its content has no padding between rows.
  std::vector<std::uint64_t> size{};
  Texel texel{};
};
void members(auto& io, Allocation& v) { io(v.kind, v.bytes, v.name, v.size, v.texel); }

/// `before` is what the next launch or copy finds, and `after` what the earlier ones have left.
/// `unset` is a `before` of memory to which the program has never written.
enum class Moment : std::uint8_t { before, unset, after };

struct Content {
  Id allocation = 0;
  Moment moment = Moment::before;
  Blob data{};
};
void members(auto& io, Content& v) { io(v.allocation, v.moment, v.data); }

struct Place {
  Id allocation = 0;
  std::uint64_t offset = 0;
  auto operator<=>(const Place&) const = default;
};
void members(auto& io, Place& v) { io(v.allocation, v.offset); }

struct Pointer {
  std::uint64_t at = 0;  ///< The pointer lies so many bytes into its argument.
  Place place{};
};
void members(auto& io, Pointer& v) { io(v.at, v.place); }

enum class ArgumentKind : std::uint8_t { value, local, texture, surface, sampler, variable };

/// A buffer is a `value` with one pointer, and a null buffer is a `value` of 8 zeros. An OpenCL
/// image is a `texture`. A `variable`, and a `texture` with a name, is none of the kernel's
/// parameters, and follows them. All but `value`, `local` and `sampler` have exactly one pointer.
struct Argument {
  ArgumentKind kind = ArgumentKind::value;
  std::string bytes{};
  std::vector<Pointer> pointers{};
  /// The extent is the size of `local` memory, of a sub-buffer, or of a texture over a buffer.
  std::uint64_t extent = 0;
  std::string name{};
  Texel texel{};
  Sampling sampling{};
};
void members(auto& io, Argument& v) {
  io(v.kind, v.bytes, v.pointers, v.extent);
  if (v.kind != ArgumentKind::value && v.kind != ArgumentKind::local)
    io(v.name, v.texel, v.sampling);
}

struct Launch {
  Id kernel = 0;
  std::uint64_t queue = 0;  ///< Streams and queues are numbered from 1, in the order of first use.
  std::uint64_t dimensions = 3;
  Extent threads{1, 1, 1};
  Extent block{};  ///< The block is all 0 where OpenCL's runtime chose it.
  std::uint64_t shared_bytes = 0;
  std::vector<Argument> arguments{};
  std::string obstacle{};  ///< The obstacle, if there is one, says why it cannot be replayed.
  /// The earlier records tell what each allocation of a stored launch held at its start.
  bool is_stored = false;
};
void members(auto& io, Launch& v) {
  io(v.kernel, v.queue, v.dimensions, v.threads, v.block, v.shared_bytes, v.arguments, v.obstacle,
     v.is_stored);
}

struct Outcome {
  Id launch = 0;
  bool is_refused = false;        ///< The API refused the launch, so it never ran.
  std::uint64_t nanoseconds = 0;  ///< The device's own clock gave this time.
};
void members(auto& io, Outcome& v) { io(v.launch, v.is_refused, v.nanoseconds); }

enum class Direction : std::uint8_t { to_device, from_device, on_device, fill };

struct Transfer {
  Direction direction = Direction::to_device;
  std::uint64_t bytes = 0;
  Place from{};
  Place to{};
  /// A plain transfer moves `bytes` that follow each other, and no rectangle or image.
  bool is_plain = true;
  /// A stored transfer is `on_device`, and the earlier records tell what both ends held.
  bool is_stored = false;
};
void members(auto& io, Transfer& v) {
  io(v.direction, v.bytes, v.from, v.to, v.is_plain, v.is_stored);
}

/// A Note is a sentence for the user, such as one that says that the limit of size was reached.
struct Note {
  std::string text;
};
void members(auto& io, Note& v) { io(v.text); }

/// A record's kind in the file is its index here plus 1, since 0 is the kind of a chunk.
using Record = std::variant<Start, End, Process, Code, CodeImage, Kernel, Allocation, Content,
                            Launch, Outcome, Transfer, Note>;

}  // namespace twinkern::record
