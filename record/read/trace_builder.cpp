#include "record/read/trace_builder.hpp"

#include <algorithm>

#include "record/format/file_layout.hpp"

namespace twinkern::record {
namespace {

void require_that(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

void require_id(Id id, std::size_t count) {
  require_that(id >= 1 && id <= count, "a record names one that the file lacks");
}

bool is_texel(const Texel& texel) {
  const auto is_one_of = [](std::uint64_t value) { return value == 1 || value == 2 || value == 4; };
  return is_one_of(texel.channels) && is_one_of(texel.channel_bytes) &&
         (texel.channel != Channel::real || texel.channel_bytes > 1);
}

}  // namespace

void TraceBuilder::add(Record record) {
  std::visit(
      [&]<class T>(T& value) {
        if constexpr (std::is_same_v<T, Start> || std::is_same_v<T, End> ||
                      std::is_same_v<T, Process>) {
          throw std::runtime_error("a process begins twice");
        } else {
          take(std::move(value));
        }
      },
      record);
}

Trace TraceBuilder::finish() {
  std::erase_if(trace_.events, [](const Event& event) {
    const auto* launch = std::get_if<LaunchEvent>(&event);
    return launch != nullptr && launch->kernel == 0;
  });
  return std::move(trace_);
}

void TraceBuilder::require_chunks(const Blob& blob) const {
  std::uint64_t bytes = 0;
  for (const Hash& hash : blob.chunks) {
    const auto found = recording_->chunks.find(hash);
    require_that(found != recording_->chunks.end() && bytes % chunk_bytes == 0 &&
                     found->second.second > 0 && found->second.second <= chunk_bytes,
                 "a content names data that the file lacks");
    bytes += found->second.second;
  }
  require_that(bytes == blob.bytes, "a content has another size than its data");
}

void TraceBuilder::require_place(const Place& place) const {
  require_id(place.allocation, trace_.allocations.size());
  require_that(place.offset <= trace_.allocation(place.allocation).bytes,
               "a pointer lies outside its allocation");
}

void TraceBuilder::take(Code code) {
  require_chunks(code.image);
  for (const Header& header : code.headers) require_chunks(header.text);
  trace_.codes.push_back(std::move(code));
}

void TraceBuilder::take(CodeImage image) {
  require_id(image.code, trace_.codes.size());
  require_chunks(image.image);
  trace_.codes[image.code - 1].image = std::move(image.image);
}

void TraceBuilder::take(Kernel kernel) {
  if (kernel.code != 0) require_id(kernel.code, trace_.codes.size());
  require_chunks(kernel.cubin);
  trace_.firsts_of_names.push_back(
      firsts_by_name_.try_emplace(kernel.name, trace_.kernels.size() + 1).first->second);
  trace_.kernels.push_back(std::move(kernel));
}

void TraceBuilder::take(Allocation allocation) {
  require_that(allocation.size.size() <= 3, "an image has over three sides");
  trace_.allocations.push_back(std::move(allocation));
}

void TraceBuilder::take(Content content) {
  require_id(content.allocation, trace_.allocations.size());
  require_chunks(content.data);
  require_that(content.data.bytes == trace_.allocation(content.allocation).bytes,
               "a content has another size than its allocation");
  trace_.events.emplace_back(std::move(content));
}

void TraceBuilder::take(Launch launch) {
  require_id(launch.kernel, trace_.kernels.size());
  require_that(launch.dimensions >= 1 && launch.dimensions <= 3, "a launch has no shape");
  for (const Argument& argument : launch.arguments) {
    const bool is_value = argument.kind == ArgumentKind::value;
    const bool is_bare =
        argument.kind == ArgumentKind::local || argument.kind == ArgumentKind::sampler;
    require_that(is_value || argument.pointers.size() == (is_bare ? 0 : 1),
                 "an argument has the wrong number of pointers");
    const bool has_texels =
        argument.kind == ArgumentKind::texture || argument.kind == ArgumentKind::surface;
    require_that(!has_texels || !launch.is_stored || is_texel(argument.texel),
                 "a texture has no known format");
    for (const Pointer& pointer : argument.pointers) {
      require_place(pointer.place);
      require_that(!is_value || pointer.at / 8 < argument.bytes.size() / 8,
                   "a pointer lies outside its argument");
    }
  }
  launch_events_.push_back(trace_.events.size());
  const std::uint64_t ordinal = ++ordinals_[trace_.kernel(launch.kernel).name];
  trace_.events.emplace_back(LaunchEvent{std::move(launch), launch_events_.size(), ordinal});
}

void TraceBuilder::take(const Outcome& outcome) {
  require_id(outcome.launch, launch_events_.size());
  auto& launch = std::get<LaunchEvent>(trace_.events[launch_events_[outcome.launch - 1]]);
  if (outcome.is_refused) {
    if (launch.kernel != 0) --ordinals_[trace_.kernel(launch.kernel).name];
    launch.kernel = 0;
  } else {
    launch.nanoseconds = outcome.nanoseconds;
  }
}

void TraceBuilder::take(const Transfer& transfer) {
  for (const Place& place : {transfer.from, transfer.to}) {
    if (place.allocation != 0 || transfer.is_stored) require_place(place);
  }
  trace_.events.emplace_back(transfer);
}

void TraceBuilder::take(const Note& note) { trace_.notes.push_back(note.text); }

}  // namespace twinkern::record
