#include "runner/record/record.hpp"

#include "cli/command.hpp"
#include "core/workload/option_values.hpp"
#include "report/progress.hpp"
#include "report/recording/summary.hpp"
#include "runner/record/foreground_program.hpp"

namespace twinkern {
namespace {

std::pair<std::uint64_t, std::uint64_t> parse_launch_range(const std::string& text) {
  const Strings ends = split(text, ':');
  if (ends.size() > 2 || contains(ends, ""))
    throw InputError("'" + text + "' is no range; write N or FIRST:LAST");
  const std::int64_t first = parse_integer(ends.front());
  const std::int64_t last = parse_integer(ends.back());
  if (first < 1) throw InputError("a kernel's launches are numbered from 1");
  if (last < first) throw InputError("the range " + text + " ends before it starts");
  return {first, last};
}

RecordRequest record_request_of(const Arguments& arguments) {
  if (arguments.passed_on.empty())
    throw InputError("record needs a program: twinkern record -o FILE -- PROGRAM ARGUMENTS");
  const std::optional<std::string> output = arguments.value("output");
  if (!output) throw InputError("record needs -o FILE, such as -o app.rec");
  RecordRequest request{*output, arguments.passed_on};
  const Settings& settings = arguments.settings;
  if (settings.contains("kernel")) request.kernels = settings.at("kernel").values;
  if (contains(request.kernels, "")) throw InputError("--kernel: is empty");
  if (settings.contains("launch")) {
    with_origin("--launch", [&] {
      for (const std::string& item : list_items(settings.at("launch").values))
        request.launches.push_back(parse_launch_range(item));
    });
  }
  if (const auto limit = arguments.number("limit", 1)) request.limit_bytes = *limit;
  return request;
}

void print_record_summary(const RecordRequest& request, const RecordOutcome& outcome) {
  ProgressPrinter progress;
  const std::string file = request.output;
  if (outcome.keeps_earlier)
    return progress.note("the program failed before it used CUDA or OpenCL, so " + file +
                         " still holds the earlier recording");
  if (!outcome.fault.empty()) progress.note("cannot finish " + file + ": " + outcome.fault);
  try {
    const record::Recording recording =
        record::read_recording(file, record::Chunks::unchecked, record::Detail::without_arguments);
    const SummaryContext context{request.kernels, !request.launches.empty(),
                                 has_recorder(record::Api::cuda)};
    progress.note(join(summarise_recording(recording, context), "\n"));
  } catch (const InputError& error) {
    progress.note(error.what());  // The exit status must still be the program's.
  }
}

int record_and_summarise(const Arguments& arguments, const Catalogue& /*catalogue*/) {
  const RecordRequest request = record_request_of(arguments);
  const RecordOutcome outcome = record_program(request);
  // A reader of standard error that has gone must not change the exit status.
  std::signal(SIGPIPE, SIG_IGN);
  print_record_summary(request, outcome);
  return end_as(outcome.end);
}

}  // namespace

Command record_command() {
  return {.name = "record",
          .summary = "Run the program that follows --, and record its kernels with their data",
          .options = {{"output", "FILE", "the recording, such as app.rec", 'o'},
                      {"kernel", "PATTERN", "store only these kernels' data; may be repeated"},
                      {"launch", "LIST", "store these launches of each kernel, such as 1,50:60"},
                      {"limit", "SIZE", "store no data past this size of file (default: 8Gi)"}},
          .examples =
              "  twinkern record -o cuda.rec -- ./app_cuda 1024\n"
              "  twinkern record -o ocl.rec --kernel 'stencil*' --launch 100 -- ./app_opencl\n"
              "  twinkern report cuda.rec ocl.rec",
          .run = record_and_summarise,
          .takes_pairs = false,
          .takes_program = true};
}

}  // namespace twinkern
