#include "record/read/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "core/util/errors.hpp"
#include "record/format/file_layout.hpp"
#include "record/read/trace_builder.hpp"

namespace twinkern::record {
namespace {

bool read_bytes(std::istream& file, void* to, std::size_t bytes) {
  return bool(file.read(static_cast<char*>(to), static_cast<std::streamsize>(bytes)));
}

bool read_file_head(std::istream& file, FileHead& head) {
  return read_bytes(file, &head, sizeof(head)) &&
         std::string_view(head.magic.data(), magic.size()) == magic && head.magic.back() == 0;
}

class RecordingReader {
 public:
  RecordingReader(const Path& path, Chunks chunks, Detail detail)
      : recording_{path}, chunks_(chunks), detail_(detail), file_(path, std::ios::binary) {}

  Recording read() {
    FileHead head = read_head();
    if (head.length == length_after_fault) head.length = 0;
    const std::uint64_t length = head.length == 0 ? recording_.file_bytes : head.length;
    for (std::uint64_t at = sizeof(head); at < length;) {
      try {
        const std::optional<std::uint64_t> next = read_frame(at, length);
        // The last frame of a recording that was never finished may be unfinished too.
        if (!next && head.length == 0) break;
        if (!next) throw std::runtime_error("a record runs past the file's end");
        at = *next;
      } catch (const std::runtime_error& error) {
        throw InputError(fmt::format("the recording is damaged at byte {}: {}", at, error.what()));
      }
    }
    if (head.length > 0 && !recording_.end)
      throw InputError("the recording is damaged: its length leaves out its end");
    for (auto& [stream, builder] : builders_) recording_.traces.push_back(builder.finish());
    // NVIDIA's OpenCL starts CUDA's driver, and with it a recorder that has nothing to see.
    const auto is_opencl = [](const Trace& each) { return each.process.api == Api::opencl; };
    if (std::ranges::any_of(recording_.traces, is_opencl)) {
      std::erase_if(recording_.traces, [&](const Trace& each) {
        return !is_opencl(each) && each.events.empty() && each.notes.empty();
      });
    }
    for (Trace& trace : recording_.traces)
      trace.notes.insert(trace.notes.end(), notes_.begin(), notes_.end());
    return std::move(recording_);
  }

 private:
  FileHead read_head() {
    std::error_code error;
    recording_.file_bytes = file_size(recording_.path, error);
    if (error) throw InputError(error.message());
    if (!file_) throw InputError(std::make_error_code(std::errc::permission_denied).message());
    FileHead head;
    if (!read_file_head(file_, head))
      throw InputError(recording_.file_bytes == 0 ? "the file is empty"
                                                  : "it is no file of `twinkern record`");
    if (head.version != format_version)
      throw InputError(fmt::format("the recording has format {}, and this twinkern reads format {}",
                                   head.version, format_version));
    if (head.length > recording_.file_bytes)
      throw InputError(fmt::format("the recording is cut short: it has {} of its {} bytes",
                                   recording_.file_bytes, head.length));
    return head;
  }

  /// Gives the start of the next frame, or nothing where this one is not whole.
  std::optional<std::uint64_t> read_frame(std::uint64_t at, std::uint64_t length) {
    FrameHead head;
    if (!read_bytes(file_, &head, sizeof(head))) return std::nullopt;
    if (head.check != head.right_check()) throw std::runtime_error("a record's head has changed");
    const std::uint64_t next = at + sizeof(head) + head.payload_bytes;
    if (next > length) return std::nullopt;
    if (head.kind == chunk_kind && chunks_ == Chunks::unchecked) {
      file_.seekg(static_cast<std::streamoff>(next));
    } else {
      payload_.resize(head.payload_bytes);
      if (!read_bytes(file_, payload_.data(), payload_.size()) || hash_of(payload_) != head.hash)
        throw std::runtime_error("a record does not match its checksum");
    }
    if (head.kind == chunk_kind) {
      recording_.chunks.try_emplace(head.hash, at + sizeof(head), head.payload_bytes);
    } else {
      add(head.stream, decode_record(head.kind, payload_));
    }
    return next;
  }

  void add(std::uint32_t stream, Record record) {
    const auto builder = std::ranges::find(builders_, stream, &Stream::first);
    if (const auto* start = std::get_if<Start>(&record)) {
      recording_.start = *start;
    } else if (const auto* end = std::get_if<End>(&record)) {
      recording_.end = *end;
    } else if (const auto* note = std::get_if<Note>(&record); note != nullptr && stream == 0) {
      notes_.push_back(note->text);
    } else if (builder != builders_.end()) {
      auto* launch = std::get_if<Launch>(&record);
      if (launch != nullptr && detail_ == Detail::without_arguments)
        launch->arguments = std::vector<Argument>();
      builder->second.add(std::move(record));
    } else if (const auto* process = std::get_if<Process>(&record)) {
      builders_.emplace_back(stream, TraceBuilder(recording_, *process));
    } else {
      throw std::runtime_error("a record belongs to no process");
    }
  }

  using Stream = std::pair<std::uint32_t, TraceBuilder>;
  Recording recording_;
  Chunks chunks_;
  Detail detail_;
  std::ifstream file_;
  std::string payload_;
  std::vector<Stream> builders_;
  Strings notes_;  ///< These notes hold for every process.
};

}  // namespace

std::vector<const LaunchEvent*> Trace::launches() const {
  std::vector<const LaunchEvent*> all;
  for (const Event& event : events) {
    if (const auto* launch = std::get_if<LaunchEvent>(&event)) all.push_back(launch);
  }
  return all;
}

std::string Recording::read(const Blob& blob, std::uint64_t offset, std::uint64_t bytes) const {
  std::string data(std::min(bytes, blob.bytes - std::min(offset, blob.bytes)), '\0');
  std::ifstream file(path, std::ios::binary);
  for (std::size_t done = 0; done < data.size();) {
    const std::uint64_t skipped = (offset + done) % chunk_bytes;
    const auto [at, size] = chunks.at(blob.chunks.at((offset + done) / chunk_bytes));
    const std::size_t part = std::min<std::size_t>(size - skipped, data.size() - done);
    if (!read_bytes(file.seekg(static_cast<std::streamoff>(at + skipped)), &data[done], part))
      throw InputError(path.string() + ": the recording has changed while it was read");
    done += part;
  }
  return data;
}

bool is_recording(const Path& path) {
  if (lower(path.extension().string()) == ".rec") return true;
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return false;
  std::ifstream file(path, std::ios::binary);
  FileHead head;
  return read_file_head(file, head);
}

Recording read_recording(const Path& path, Chunks chunks, Detail detail) {
  return with_origin(path, [&] { return RecordingReader(path, chunks, detail).read(); });
}

}  // namespace twinkern::record
