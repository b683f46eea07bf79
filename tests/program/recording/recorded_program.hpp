#pragma once

#include <cstring>

#include "record/read/recording.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {

inline std::vector<int> integers_in(const std::string& bytes) {
  std::vector<int> values(bytes.size() / sizeof(int));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(int));
  return values;
}

/// An AddReplay runs the stored launches of the recorded programs' kernel `add` on the host. It
/// shows that a recording is whole, since each stored output must follow from what came before.
struct AddReplay {
  const record::Recording& recording;
  std::map<record::Id, std::vector<int>> memory{};
  int outputs = 0;

  void operator()(const record::Content& content) {
    const std::vector<int> values = integers_in(recording.read(content.data));
    if (content.moment == record::Moment::after) {
      EXPECT_TRUE(values == memory[content.allocation]) << "output " << outputs;
      ++outputs;
    }
    memory[content.allocation] = values;
  }

  void operator()(const record::Transfer& transfer) {
    if (transfer.is_stored) {
      memory[transfer.to.allocation] = memory.at(transfer.from.allocation);
    } else {
      memory.erase(transfer.to.allocation);
    }
  }

  void operator()(const record::LaunchEvent& launch) {
    if (!launch.is_stored) return;
    const record::Place place = launch.arguments.at(0).pointers.at(0).place;
    const int amount = integers_in(launch.arguments.at(1).bytes).at(0);
    for (std::size_t i = 0; i < launch.threads[0]; ++i)
      memory.at(place.allocation).at(place.offset / sizeof(int) + i) += amount;
  }
};

/// The fixture records the scenarios of tests/recorded in a.rec.
class RecordedProgram : public InFolder {
 protected:
  /// Expects the command to print and to end as it does alone, and gives twinkern's summary.
  std::string record_command(const std::string& command, const std::string& options = "",
                             const std::string& variables = "") {
    const ProcessResult alone = run(variables + " " + command);
    const ProcessResult recorded =
        run(variables + " twinkern record -o a.rec " + options + " -- " + command);
    EXPECT_NE(alone.status, 99) << alone.err;
    EXPECT_EQ(recorded.out, alone.out);
    EXPECT_EQ(recorded.status, alone.status) << recorded.err;
    EXPECT_EQ(recorded.signal, alone.signal);
    load();
    return recorded.err;
  }

  std::string record_scenario(const std::string& name, const std::string& options = "") {
    return record_command("recorded_opencl " + name, options);
  }

  void load() { recording = record::read_recording(path("a.rec")); }
  [[nodiscard]] const record::Trace& trace() const { return recording.traces.at(0); }
  [[nodiscard]] const record::LaunchEvent& launch(std::size_t index) const {
    return *trace().launches().at(index);
  }
  [[nodiscard]] const record::Code& code_of(std::size_t index) const {
    return trace().code(trace().kernel(launch(index).kernel).code);
  }

  /// Gives an s for each launch that is stored, and a dash for each other.
  [[nodiscard]] std::string stored() const {
    std::string marks;
    for (const record::LaunchEvent* each : trace().launches()) marks += each->is_stored ? 's' : '-';
    return marks;
  }

  /// Checks every stored output, and gives their number.
  [[nodiscard]] int replayed_outputs() const {
    AddReplay replay{recording};
    for (const record::Event& event : trace().events) std::visit(replay, event);
    return replay.outputs;
  }

  record::Recording recording;
};

/// Gives the path of one of the libraries that the tests build.
inline std::string test_library(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "fakes" /
         name;
}

}  // namespace twinkern::test
