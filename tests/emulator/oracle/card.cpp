#include "tests/emulator/oracle/card.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "backends/registry.hpp"
#include "core/util/errors.hpp"
#include "tests/emulator/oracle/kernels.hpp"

// Workers are processes, since a kernel's fault ruins CUDA for the whole of its process.
namespace twinkern::oracle {
namespace {

/// A Recording lies in memory that the workers share with their parent.
class Recording {
 public:
  enum class State : std::uint8_t { waiting, started, recorded };

  explicit Recording(const std::vector<Form>& forms) : offsets_{1} {
    for (const Form& form : forms)
      offsets_.push_back(offsets_.back() + 1 + form.cases * form.outputs.size());
    void* memory = mmap(nullptr, offsets_.back() * 8, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw MachineFault("there is no memory for the answers");
    words_ = static_cast<std::uint64_t*>(memory);
  }
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() { munmap(words_, offsets_.back() * 8); }

  std::atomic_ref<std::uint64_t> next_batch() { return std::atomic_ref(words_[0]); }
  [[nodiscard]] State state(std::size_t form) const {
    return static_cast<State>(words_[offsets_[form]]);
  }
  void set_state(std::size_t form, State state) {
    words_[offsets_[form]] = static_cast<std::uint64_t>(state);
  }
  std::span<std::uint64_t> outputs(std::size_t form) {
    return {words_ + offsets_[form] + 1, words_ + offsets_[form + 1]};
  }

 private:
  std::vector<std::size_t> offsets_;
  std::uint64_t* words_ = nullptr;
};

std::unique_ptr<Device> open_card() {
  for (const DeviceInfo& info : inventory_of("cuda").devices) {
    if (info.kind == DeviceKind::gpu) return open_device(info);
  }
  throw Unsupported("there is no NVIDIA GPU");
}

class CardWorker {
 public:
  CardWorker(const std::vector<Form>& forms, Recording& recording)
      : forms_(forms), recording_(recording) {}

  void record(const Batch& batch) {
    std::unique_ptr<Module> module;
    try {
      Code code;
      code.image = module_of(forms_, batch);
      code.is_ptx = true;
      module = card_->load(code);
    } catch (const CompileError& error) {
      if (batch.size() > 1) {
        for (const std::size_t index : batch) record({index});
      } else {
        recording_.set_state(batch[0], Recording::State::started);
        fmt::print(stderr, "{}: {}\n", forms_[batch[0]].name, error.what());
      }
      return;
    }
    for (const std::size_t index : batch) run(*module, index);
  }

 private:
  /// Buffers are kept between forms, since allocating takes longer than a form does.
  Buffer* zeroed(std::unique_ptr<Buffer>& buffer, std::size_t bytes) {
    if (!buffer || buffer->bytes() < bytes) buffer = card_->allocate(bytes + 16);
    buffer->fill(0);
    return buffer.get();
  }

  void run(Module& module, std::size_t index) {
    recording_.set_state(index, Recording::State::started);
    const Form& form = forms_[index];
    const Cases inputs = inputs_of(form);
    const auto outputs = std::as_writable_bytes(recording_.outputs(index));
    const Launch launch{kernel_name(index),
                        {form.cases / 32, 1, 1},
                        {32, 1, 1},
                        {zeroed(inputs_, inputs.size() * 8), zeroed(outputs_, outputs.size()),
                         zeroed(scratch_, form.cases * form.scratch_bytes)}};
    inputs_->write(inputs);
    module.bind(launch)->enqueue();
    outputs_->read_into(outputs);
    recording_.set_state(index, Recording::State::recorded);
  }

  const std::vector<Form>& forms_;
  Recording& recording_;
  std::unique_ptr<Device> card_ = open_card();
  std::unique_ptr<Buffer> inputs_;
  std::unique_ptr<Buffer> outputs_;
  std::unique_ptr<Buffer> scratch_;
};

[[noreturn]] void work_on_card(const std::vector<Form>& forms, const std::vector<Batch>& batches,
                               Recording& recording) {
  try {
    CardWorker worker(forms, recording);
    for (std::size_t next = 0; (next = recording.next_batch()++) < batches.size();) {
      alarm(20);  // A form that never ends must not hold up the others.
      worker.record(batches[next]);
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
  _exit(0);
}

void run_card_workers(const std::vector<Form>& forms, const Batch& waiting, Recording& recording) {
  const std::vector<Batch> batches = batches_of(forms, waiting);
  const auto count =
      std::min<std::size_t>({batches.size() / 4 + 1, std::thread::hardware_concurrency() + 1, 8});
  recording.next_batch() = 0;
  std::vector<pid_t> workers;
  for (std::size_t k = 0; k < count; ++k) {
    const pid_t worker = fork();
    if (worker == 0) work_on_card(forms, batches, recording);
    if (worker > 0) workers.push_back(worker);
  }
  for (const pid_t worker : workers) waitpid(worker, nullptr, 0);
}

}  // namespace

std::vector<Cases> run_on_card(const std::vector<Form>& forms) {
  Recording recording(forms);
  for (std::size_t waited = SIZE_MAX;;) {
    Batch waiting;
    for (std::size_t index = 0; index < forms.size(); ++index) {
      if (recording.state(index) == Recording::State::waiting) waiting.push_back(index);
    }
    if (waiting.empty()) break;
    if (waiting.size() == waited) throw Unsupported("no form could be started on a card");
    waited = waiting.size();
    run_card_workers(forms, waiting, recording);
  }
  std::vector<Cases> outputs(forms.size());
  for (std::size_t index = 0; index < forms.size(); ++index) {
    const std::span recorded = recording.outputs(index);
    if (recording.state(index) == Recording::State::recorded) {
      outputs[index].assign(recorded.begin(), recorded.end());
    } else {
      fmt::print(stderr, "{}: the card gave no answer\n", forms[index].name);
    }
  }
  return outputs;
}

}  // namespace twinkern::oracle
