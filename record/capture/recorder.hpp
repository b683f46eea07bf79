#pragma once

#include <functional>
#include <map>
#include <span>

#include "record/capture/selection.hpp"
#include "record/format/file_writer.hpp"

namespace twinkern::record {

/// A recorder reaches the program's memory through its API's DeviceAccess.
class DeviceAccess {
 public:
  virtual ~DeviceAccess() = default;
  /// Waits, for at most `most_wait_s`, until all work of every queue has ended. Gives "" where it
  /// has, and else a clause that says why not, such as "a stream is being captured".
  virtual std::string wait() = 0;
  /// Reads a chunk of an allocation, and gives false where that fails. An allocation's chunks are
  /// read in order from offset 0, after `wait`.
  virtual bool read(Id allocation, std::uint64_t offset, std::span<char> to) = 0;
  /// Tells whether the first chunk of an allocation holds an address in any allocation.
  virtual bool holds_pointers(std::string_view /*chunk*/) { return false; }
  /// Gives the image of a Code that was added without one, or "".
  virtual std::string_view image_of(Id /*code*/) { return {}; }
};

/// A Recorder decides what is stored, and when memory must be read for that. Each API's library
/// tells it of the program's calls, one at a time. The methods throw std::system_error where the
/// file cannot be written, and the library must then stop recording.
class Recorder {
 public:
  /// Tells whether `twinkern record` has started this process.
  static bool is_wanted();
  Recorder(Api api, DeviceAccess& device);

  Blob store(std::string_view bytes) { return file_.store(bytes); }
  Id add_code(const Code& code);
  Id add_kernel(const Kernel& kernel);
  /// `is_set` tells that the memory has a content from the start, as with a copied host pointer.
  /// `is_hosts` marks an image that the host may change as it may shared memory.
  Id add_allocation(const Allocation& allocation, bool is_set, bool is_hosts = false);
  /// Writes each distinct text once.
  void note(const std::string& text);

  /// The library calls this while the allocation can still be read.
  void before_release(Id allocation);
  /// An end that is on the host, or in no known allocation, has the allocation 0.
  void before_transfer(Transfer transfer);
  /// The library calls this where no transfer or launch tells of a change to the allocation.
  void before_unseen_change(Id allocation);
  /// The library calls this before work that may write any allocation, such as a CUDA graph.
  void before_unknown_work();
  /// Writes the launch, whose `is_stored` it sets, and gives its number. `queue` is any handle.
  Id before_launch(Launch launch, std::uintptr_t queue);
  /// Follows each `before_launch`, with no other call between them.
  void after_launch(bool is_refused);
  void add_time(Id launch, std::uint64_t nanoseconds);
  /// Stores what the stored launches have left.
  void store_outputs();
  /// Writes the times that no later record has taken along. The library calls this last.
  void flush() { file_.flush(); }

 private:
  struct Memory {
    std::uint64_t bytes = 0;
    bool is_shared = false;
    bool is_set = false;
    /// The content follows from the records so far, by replaying the stored launches and copies.
    bool is_known = false;
    bool holds_pointers = false;
  };

  struct KernelState {
    Id code = 0;
    /// A program may make many kernel objects of one name, and they share this count of launches.
    /// It is null for a kernel that is not chosen.
    std::uint64_t* launches = nullptr;
  };

  Memory& memory(Id allocation) { return memories_.at(allocation - 1); }
  std::string store_content(Id allocation, Moment moment);
  std::string store_inputs(const std::vector<Id>& allocations);
  void store_outputs_of(const std::vector<Id>& allocations);
  void store_image(Id code);
  void forget(Id allocation);

  DeviceAccess& device_;
  Selection selection_;
  FileWriter file_;
  std::vector<Memory> memories_;
  std::vector<KernelState> kernels_;
  std::map<std::string, std::uint64_t> launches_by_name_;
  std::vector<bool> has_image_;
  std::map<std::uintptr_t, std::uint64_t> queues_;
  /// Stored work may have changed these allocations since their contents were last stored.
  std::set<Id> pending_;
  std::set<std::string> notes_;
  std::string chunk_;
  /// Work that may write any allocation changes what is known of only these.
  std::set<Id> known_or_unset_;
  std::uint64_t* latest_count_ = nullptr;  ///< The latest launch was added to this count.
  Id launches_ = 0;
  Selection::Choice latest_ = Selection::Choice::no;
  std::uint64_t read_bytes_ = 0;
};

}  // namespace twinkern::record
