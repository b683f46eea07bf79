#include "workloads/fdtd_solver.hpp"

#include <algorithm>
#include <limits>

#include "workloads/fusion.hpp"

namespace twinkern::fdtd {
namespace {

constexpr std::int64_t usual_fused_rows = 4;

/// A tile's shared memory holds two copies of Ez, the old and the new.
Tile tile_of(const Setup& setup, std::int64_t rows, std::int64_t steps) {
  const auto x = static_cast<std::int64_t>(setup.block[0]);
  const auto y = static_cast<std::int64_t>(setup.block[1]) * rows;
  return {x, y, steps, real_bytes(setup, 2 * static_cast<double>(x) * static_cast<double>(y))};
}

Dim3 tuned_grid(const Setup& setup) {
  const auto size = static_cast<std::uint64_t>(setup.numbers.at("size"));
  const std::int64_t rows = setup.numbers.at("rows");
  const Tile tile = tile_of(setup, rows, fused_steps(setup));
  if (tile.steps == 1) return blocks_for({size, blocks_over(size, rows), 1}, setup.block);
  return {blocks_over(size, tile.kept_x()), blocks_over(size, tile.kept_y()), 1};
}

std::array<Buffer*, 3> field_buffers(const Buffers& buffers, const std::string& suffix) {
  std::array<Buffer*, 3> fields{};
  for (std::size_t field = 0; field < fields.size(); ++field) {
    fields[field] = buffers.at(field_names[field] + suffix).get();
  }
  return fields;
}

/// Uploads the fields a few rows at a time, so that the host never holds a huge grid.
template <class Real>
void upload(Module& module, const std::array<Buffer*, 3>& fields, std::size_t size,
            const Start& start) {
  const std::size_t chunk_rows = std::clamp<std::size_t>((std::size_t{8} << 20U) / size, 1, size);
  // A huge grid is uploaded for every placement, and pinned memory is several times as quick.
  const PinnedMemory pinned =
      chunk_rows < size ? module.device().allocate_pinned(chunk_rows * size * sizeof(Real))
                        : nullptr;
  std::vector<Real> pageable(pinned ? 0 : size * size);
  Real* const chunk = pinned ? reinterpret_cast<Real*>(pinned.get()) : pageable.data();
  for (std::size_t field = 0; field < fields.size(); ++field) {
    for (std::size_t first = 0; first < size; first += chunk_rows) {
      const std::size_t rows = std::min(chunk_rows, size - first);
#pragma omp parallel for if (rows * size > 100000)
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t i = 0; i < size; ++i)
          chunk[row * size + i] = static_cast<Real>(start(field, i, first + row));
      }
      fields[field]->write_from(std::as_bytes(std::span(chunk, rows * size)),
                                first * size * sizeof(Real));
    }
  }
}

}  // namespace

bool settle(Setup& setup, bool /*on_gpu*/) {
  if (!is_tuned(setup)) return true;
  auto& numbers = setup.numbers;
  const std::int64_t rows = numbers.contains("rows") ? numbers.at("rows") : usual_fused_rows;
  numbers.try_emplace("fuse",
                      usual_fuse([&](std::int64_t steps) { return tile_of(setup, rows, steps); }));
  numbers.try_emplace("rows", fused_steps(setup) > 1 ? rows : 1);
  return true;
}

Plan make_plan(const Setup& setup) {
  const std::int64_t size = setup.numbers.at("size");
  const double cells = static_cast<double>(size) * static_cast<double>(size);
  const double field_bytes = cells * static_cast<double>(bytes_of(setup.precision));
  const bool index64 = setup.variant == "index64" || cells > std::numeric_limits<int>::max();

  Plan plan{embedded_program("fdtd")};
  plan.program.defines = {
      {"TK_REAL", c_type_of(setup.precision)},
      {"TK_SIZE", std::to_string(size)},
      {"TK_BLOCK_X", std::to_string(setup.block[0])},
      {"TK_BLOCK_Y", std::to_string(setup.block[1])},
      {"TK_INDEX64", index64 ? "1" : "0"},
      {"TK_FACTORED", setup.variant == "factored" || is_tuned(setup) ? "1" : "0"},
      {"TK_TUNED", is_tuned(setup) ? "1" : "0"}};
  for (const std::string name : field_names) {
    plan.buffers[name] = field_bytes;
    if (is_tuned(setup)) plan.buffers[name + "_next"] = field_bytes;
  }
  if (is_tuned(setup)) {
    const std::int64_t rows = setup.numbers.at("rows");
    const Tile tile = tile_of(setup, rows, fused_steps(setup));
    if (tile.steps > 1) tile.require_usable();
    plan.fused = tile.steps;
    plan.program.defines["TK_ROWS"] = std::to_string(rows);
    plan.program.defines["TK_CARD"] = std::to_string(setup.context.architecture);
    plan.program.defines["TK_FUSE"] = std::to_string(plan.fused);
    plan.program.kernels = {"fdtd_step"};
  } else {
    plan.program.kernels = {"fdtd_h", "fdtd_mur", "fdtd_ez"};
  }
  plan.launches = plan.program.kernels.size();
  plan.bytes = 6 * field_bytes;  // A step reads and writes each of three fields once.
  plan.flops = 11 * cells;       // Each H takes 3 operations, and the factored Ez takes 5.
  return plan;
}

Solver::Solver(const Setup& setup, Module& module, const Buffers& buffers)
    : module_(module),
      size_(setup.numbers.at("size")),
      precision_(setup.precision),
      fused_(fused_steps(setup)) {
  const auto bind = [&](Phase& phase, const char* name, const Dim3& threads, const Dim3& block,
                        const std::vector<Argument>& arguments) {
    phase.kernels.push_back(module.bind({name, blocks_for(threads, block), block, arguments}));
  };
  phases_.push_back({field_buffers(buffers, "")});
  if (!is_tuned(setup)) {
    Phase& phase = phases_[0];
    const std::vector<Argument> fields(phase.fields.begin(), phase.fields.end());
    const Dim3 line{setup.block[0] * setup.block[1], 1, 1};
    bind(phase, "fdtd_h", {size_, size_, 1}, setup.block, fields);
    bind(phase, "fdtd_mur", {4 * (size_ - 1), 1, 1}, line, fields);
    bind(phase, "fdtd_ez", {size_ - 2, size_ - 2, 1}, setup.block, fields);
    return;
  }
  phases_.push_back({field_buffers(buffers, "_next")});
  for (std::size_t from = 0; from < 2; ++from) {
    std::vector<Argument> fields(phases_[from].fields.begin(), phases_[from].fields.end());
    for (Buffer* output : phases_[1 - from].fields) fields.emplace_back(output);
    phases_[from].kernels.push_back(
        module.bind({"fdtd_step", tuned_grid(setup), setup.block, fields}));
  }
}

void Solver::load(const Start& start) {
  phase_ = 0;
  const auto write = precision_ == Precision::f32 ? upload<float> : upload<double>;
  write(module_, phases_[0].fields, size_, start);
  if (phases_.size() == 1) return;
  for (Buffer* output : phases_[1].fields) output->poison();
}

void Solver::pass() {
  for (const auto& kernel : phases_[phase_].kernels) kernel->enqueue();
  phase_ = (phase_ + 1) % phases_.size();
}

std::vector<double> Solver::read(std::size_t field, std::size_t first_row, std::size_t rows) const {
  Buffer& buffer = *phases_[phase_].fields.at(field);
  if (precision_ == Precision::f64) return buffer.read<double>(rows * size_, first_row * size_);
  const auto values = buffer.read<float>(rows * size_, first_row * size_);
  return {values.begin(), values.end()};
}

}  // namespace twinkern::fdtd
