#include "workloads/fdtd_solver.hpp"

#include <algorithm>
#include <limits>

namespace twinkern::fdtd {
namespace {

bool is_fused(const Setup& setup) { return setup.variant == "tuned"; }

std::array<Buffer*, 3> field_buffers(const Buffers& buffers, const std::string& suffix) {
  std::array<Buffer*, 3> fields{};
  for (std::size_t field = 0; field < fields.size(); ++field) {
    fields[field] = buffers.at(field_names[field] + suffix).get();
  }
  return fields;
}

/// A few rows at a time, so that the host never holds a huge grid.
template <class Real>
void upload(Buffer& buffer, std::size_t size, std::size_t field, const Start& start) {
  const std::size_t chunk_rows = std::max<std::size_t>((std::size_t{8} << 20U) / size, 1);
  std::vector<Real> chunk;
  for (std::size_t first = 0; first < size; first += chunk_rows) {
    const std::size_t rows = std::min(chunk_rows, size - first);
    chunk.resize(rows * size);
#pragma omp parallel for if (rows * size > 100000)
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < size; ++i) {
        chunk[row * size + i] = static_cast<Real>(start(field, i, first + row));
      }
    }
    buffer.write(chunk, first * size);
  }
}

}  // namespace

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
      {"TK_FACTORED", setup.variant == "factored" || is_fused(setup) ? "1" : "0"},
      {"TK_FUSED", is_fused(setup) ? "1" : "0"}};
  for (const std::string name : field_names) {
    plan.buffers[name] = field_bytes;
    if (is_fused(setup)) plan.buffers[name + "_next"] = field_bytes;
  }
  if (is_fused(setup)) {
    plan.program.defines["TK_ROWS"] = std::to_string(setup.numbers.at("rows"));
    plan.program.kernels = {"fdtd_step"};
  } else {
    plan.program.kernels = {"fdtd_h", "fdtd_mur", "fdtd_ez"};
  }
  plan.launches = plan.program.kernels.size();
  plan.bytes = 6 * field_bytes;  // three fields, each read and written once
  plan.flops = 11 * cells;       // 3 for each H, 5 for the factored Ez
  return plan;
}

Solver::Solver(const Setup& setup, Module& module, const Buffers& buffers)
    : size_(setup.numbers.at("size")), precision_(setup.precision) {
  const auto bind = [&](Phase& phase, const char* name, const Dim3& threads, const Dim3& block,
                        const std::vector<Argument>& arguments) {
    phase.kernels.push_back(module.bind({name, blocks_for(threads, block), block, arguments}));
  };
  phases_.push_back({field_buffers(buffers, "")});
  if (!is_fused(setup)) {
    Phase& phase = phases_[0];
    const std::vector<Argument> fields(phase.fields.begin(), phase.fields.end());
    const Dim3 line{setup.block[0] * setup.block[1], 1, 1};
    bind(phase, "fdtd_h", {size_, size_, 1}, setup.block, fields);
    bind(phase, "fdtd_mur", {4 * (size_ - 1), 1, 1}, line, fields);
    bind(phase, "fdtd_ez", {size_ - 2, size_ - 2, 1}, setup.block, fields);
    return;
  }
  phases_.push_back({field_buffers(buffers, "_next")});
  const auto rows = static_cast<std::size_t>(setup.numbers.at("rows"));
  for (std::size_t from = 0; from < 2; ++from) {
    std::vector<Argument> fields(phases_[from].fields.begin(), phases_[from].fields.end());
    for (Buffer* output : phases_[1 - from].fields) fields.emplace_back(output);
    bind(phases_[from], "fdtd_step", {size_, (size_ + rows - 1) / rows, 1}, setup.block, fields);
  }
}

void Solver::load(const Start& start) {
  phase_ = 0;
  for (std::size_t field = 0; field < field_names.size(); ++field) {
    const auto write = precision_ == Precision::f32 ? upload<float> : upload<double>;
    write(*phases_[0].fields[field], size_, field, start);
    if (phases_.size() > 1) phases_[1].fields[field]->poison();
  }
}

void Solver::step() {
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
