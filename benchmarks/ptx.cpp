// Usage: benchmark_ptx [--benchmark_...] [FILE.ptx...]
//
// This measures the speed and memory of the PTX tools. It generates its own kernels, so that it
// needs no toolkit, and holds the parsing of each FILE to the same targets.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <cstdlib>
#include <random>

#include "benchmarks/target.hpp"
#include "core/system/files.hpp"
#include "core/system/host.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "report/ptx/report.hpp"

namespace {

std::size_t heap_bytes = 0;
std::size_t peak_heap_bytes = 0;

}  // namespace

// These operators are not inlined, or g++ would take their malloc and free for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t size) {
  void* memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  heap_bytes += malloc_usable_size(memory);
  peak_heap_bytes = std::max(peak_heap_bytes, heap_bytes);
  return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  heap_bytes -= malloc_usable_size(memory);
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

namespace twinkern {
namespace {

struct CompileSettings {
  std::uint32_t seed = 1;
  const char* type = "f32";
  /// An edited kernel has other names, and one instruction in a hundred changed or added.
  bool is_edited = false;
  /// Eight instructions are repeated throughout, so that the alignment finds no anchor.
  bool repeats = false;
};

std::string generate(std::int64_t instructions, const CompileSettings& compile_settings) {
  const std::array forms{"fma.rn.{4} \t%{5}{0}, %{5}{1}, %{5}{2}, %{5}{0};",
                         "add.{4} \t%{5}{0}, %{5}{1}, %{5}{2};",
                         "mul.{4} \t%{5}{0}, %{5}{1}, 0f3F80{3:04X};",
                         "ld.global.{4} \t%{5}{0}, [%rd1+{3}];",
                         "sub.{4} \t%{5}{0}, %{5}{1}, %{5}{2};",
                         "st.global.{4} \t[%rd1+{3}], %{5}{1};",
                         "setp.lt.{4} \t%p1, %{5}{1}, %{5}{2};",
                         "selp.{4} \t%{5}{0}, %{5}{1}, %{5}{2}, %p1;"};
  const char* name = compile_settings.is_edited ? "v" : "f";
  std::string text = fmt::format(
      ".version 8.0\n.target sm_90\n.address_size 64\n.entry k(.param .u64 p)\n{{\n\t.reg .pred "
      "%p<2>;\n"
      "\t.reg .b64 %rd<2>;\n\t.reg .{} %{}<{}>;\n\tld.param.u64 %rd1, [p];\n",
      compile_settings.type, name, instructions + 40);
  std::mt19937 random(compile_settings.seed);
  std::mt19937 edits(0);
  for (std::int64_t i = 0; i < instructions; ++i) {
    if (compile_settings.repeats && i % 8 == 0) random.seed(compile_settings.seed);
    if (!compile_settings.repeats && i % 100 == 0) text += fmt::format("$L{}:\n", i / 100);
    std::array<std::uint32_t, 4> draws{};
    for (std::uint32_t& draw : draws) draw = random();
    if (compile_settings.is_edited && edits() % 200 == 0) ++draws[0];
    if (compile_settings.is_edited && edits() % 200 == 0) text += "\tbar.sync \t0;\n";
    const std::int64_t result = i + 32;
    text += '\t' +
            fmt::format(fmt::runtime(forms.at(draws[0] % forms.size())), result,
                        result - 1 - draws[1] % 32, result - 1 - draws[2] % 32, draws[3] % 1024 * 8,
                        compile_settings.type, name) +
            '\n';
    if (!compile_settings.repeats && i % 100 == 99)
      text += fmt::format("\t@%p1 bra \t$L{};\n", i / 100);
  }
  return text + "\tret;\n}\n";
}

struct Figures {
  double seconds = 0;
  double bytes = 0;
  double peak_bytes = 0;
};
std::map<std::string, Figures> measured;

/// `work` gets copies of the texts, as if they had just been read; they count toward its memory.
template <class Make, class Work>
void add(const std::string& name, const Make& make, const Work& work) {
  benchmark::RegisterBenchmark(
      name.c_str(),
      [=](benchmark::State& state) {
        const Strings texts = make();
        const std::size_t before = peak_heap_bytes = heap_bytes;
        const Stopwatch watch;
        while (state.KeepRunning()) work(texts);
        Figures& figures =
            measured[name] = {watch.elapsed_s() / static_cast<double>(state.iterations()), 0,
                              static_cast<double>(peak_heap_bytes - before)};
        for (const std::string& text : texts) figures.bytes += static_cast<double>(text.size());
        state.SetBytesProcessed(static_cast<std::int64_t>(figures.bytes) * state.iterations());
        state.counters["heap_over_text"] = figures.peak_bytes / figures.bytes;
      })
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime();
}

void parse(const Strings& texts) { benchmark::DoNotOptimize(ptx::parse(texts[0])); }

/// Parsing and the side-by-side report are timed too, since a user waits for them.
void diff(const Strings& texts) {
  const ptx::Listing a{"a", ptx::parse(texts[0])};
  const ptx::Listing b{"b", ptx::parse(texts[1])};
  std::deque<ptx::ModuleDiff> diffs;
  diffs.emplace_back(a, b, ptx::Both<std::string>{"A", "B"});
  benchmark::DoNotOptimize(report_diffs(diffs, {}, {}));
}

void add_benchmarks(const Strings& files) {
  const std::map<std::string, ptx::Both<CompileSettings>> pairs{
      {"edited", {CompileSettings{}, CompileSettings{.is_edited = true}}},
      {"repetitive",
       {CompileSettings{.repeats = true}, CompileSettings{.is_edited = true, .repeats = true}}},
      {"unrelated", {CompileSettings{}, CompileSettings{.seed = 2}}},
      {"disjoint", {CompileSettings{}, CompileSettings{.seed = 2, .type = "f64"}}}};
  for (const std::int64_t size : {100'000, 1'000'000}) {
    add(fmt::format("parse/{}", size), [=] { return Strings{generate(size, {})}; }, parse);
    for (const auto& pair : pairs) {
      add(
          fmt::format("diff/{}/{}", pair.first, size),
          [=] { return Strings{generate(size, pair.second[0]), generate(size, pair.second[1])}; },
          diff);
    }
  }
  for (const std::string& file : files)
    add("parse/" + file, [=] { return Strings{read_file(file)}; }, parse);
}

int score() {
  std::cout << host_cpu() << '\n';
  Scorecard card;
  for (const auto& [name, figures] : measured) {
    const bool is_smaller = name.ends_with("/100000");
    if (name.starts_with("parse")) {
      const double speed = figures.bytes / figures.seconds * 1e-6;
      const double memory = figures.peak_bytes / figures.bytes;
      card.add(fmt::format("{}: {:.0f} MB/s", name, speed), "100 or more", speed >= 100);
      card.add(fmt::format("{}: memory {:.1f} times the text", name, memory), "under 10",
               memory < 10);
    } else if (is_smaller) {
      card.add(fmt::format("{}: {:.2f} s", name, figures.seconds), "under 2", figures.seconds < 2);
    }
    if (!is_smaller || !measured.contains(name + '0')) continue;
    const double growth = measured.at(name + '0').seconds / figures.seconds;
    card.add(fmt::format("{}: {:.1f} times as long at ten times the size", name, growth),
             "under 15", growth < 15);
  }
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  twinkern::add_benchmarks({argv + 1, argv + argc});
  benchmark::RunSpecifiedBenchmarks();
  return twinkern::score();
} catch (const std::exception& error) {
  std::cerr << "benchmark_ptx: " << error.what() << '\n';
  return 2;
}
