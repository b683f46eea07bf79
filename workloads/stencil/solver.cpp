#include "workloads/stencil/solver.hpp"

#include "workloads/fusion.hpp"
#include "workloads/stencil/start_rows.hpp"

namespace twinkern::stencil {

namespace {

/// Uploads the start a few rows at a time, so that the host never holds a huge grid.
template <class T>
void upload(const Kernels& kernels, const Start& start) {
  const Part& part = kernels.part;
  const auto most = static_cast<std::int64_t>(blocks_over(piece_values, kernels.row_values));
  std::vector<T> piece;
  for (std::int64_t first = 0; first < part.held.size(); first += most) {
    piece.resize(std::min(most, part.held.size() - first) * kernels.row_values);
    write_start(std::span(piece), start, part.held, first, part.nx(),
                std::ssize(kernels.model.fields), part.threads);
    kernels.field(0).write(piece, first * kernels.row_values);
  }
}

template <class T>
std::vector<double> download(const Kernels& kernels, std::size_t which, const Range& planes) {
  const Part& part = kernels.part;
  const std::size_t count = part.owned.y.size() * kernels.row_values;
  std::vector<double> values;
  values.reserve(count * planes.size());
  for (std::int64_t z = planes.first; z < planes.end; ++z) {
    const std::vector<T> plane = kernels.field(which).read<T>(
        count, part.held.index(part.owned.y.first, z) * kernels.row_values);
    values.insert(values.end(), plane.begin(), plane.end());
  }
  return values;
}

}  // namespace

Solver::Solver(Model model, const Setup& setup, Module& module, const Buffers& buffers)
    : kernels_(std::move(model), setup, module, buffers) {
  if (part().ranks() > 1) {
    distributed_ = std::make_unique<DistributedStep>(kernels_);
    return;
  }
  for (std::size_t from = 0; from < 2; ++from) whole_.push_back(kernels_.step(part().owned, from));
}

void Solver::load(const Start& start) {
  from_ = 0;
  (kernels_.setup.precision == Precision::f32 ? upload<float> : upload<double>)(kernels_, start);
  kernels_.field(1).poison();
  if (distributed_) distributed_->load();
}

std::int64_t Solver::fused() const { return fused_steps(kernels_.setup); }

void Solver::pass() {
  distributed_ ? distributed_->step(from_) : whole_[from_]->enqueue();
  from_ = 1 - from_;
}

std::vector<double> Solver::read(const Range& planes) const {
  return kernels_.setup.precision == Precision::f32 ? download<float>(kernels_, from_, planes)
                                                    : download<double>(kernels_, from_, planes);
}

std::optional<Breakdown> Solver::break_down() {
  if (!distributed_) return std::nullopt;
  return stencil::break_down(kernels_, *distributed_, from_);
}

}  // namespace twinkern::stencil
