#include "workloads/stencil/kernels.hpp"

#include "core/device/algebra.hpp"
#include "workloads/stencil/host_rows.hpp"
#include "workloads/stencil/layout.hpp"
#include "workloads/stencil/tiles.hpp"

namespace twinkern::stencil {

namespace {

/// The cases of a group share buffers by name. A distributed case gets names of its own, because it
/// also keeps rows on the host.
std::string buffer_name(const Setup& setup, std::string name) {
  if (setup.numbers.at("ranks") == 1) return name;
  name += fmt::format(".{}.{}", setup.variant, format_dim(setup.block));
  for (const auto& [parameter, value] : setup.numbers) name += fmt::format(".{}", value);
  return name;
}

/// Returns the number of "columns", "rows" or "planes" that one thread computes.
std::int64_t each_thread(const Setup& setup, const std::string& name) {
  return is_tuned(setup) && setup.numbers.contains(name) ? setup.numbers.at(name) : 1;
}

Scalar word(std::int64_t value) { return scalar(static_cast<std::int32_t>(value)); }

Program program_for(const Model& model, const Setup& setup, const Shape& shape) {
  Program program = embedded_program(model.name);
  program.kernels = {model.name + "_step"};
  program.defines = {{"TK_REAL", c_type_of(setup.precision)},
                     {"TK_NX", std::to_string(shape.nx())},
                     {"TK_TUNED", is_tuned(setup) ? "1" : "0"}};
  if (is_tuned(setup)) {
    program.defines.insert({{"TK_COLUMNS", std::to_string(each_thread(setup, "columns"))},
                            {"TK_ROWS", std::to_string(each_thread(setup, "rows"))},
                            {"TK_PLANES", std::to_string(each_thread(setup, "planes"))},
                            {"TK_F32", setup.precision == Precision::f32 ? "1" : "0"},
                            {"TK_CARD", std::to_string(setup.context.architecture)}});
  }
  if (is_tuned(setup) && setup.numbers.contains("fuse")) define_fusion(program, setup);
  if (shape.ranks() == 1) return program;
  for (auto& [language, source] : program.sources)
    source += '\n' + embedded_program("halo").source(language);
  program.kernels.insert(program.kernels.end(), {"halo_pack", "halo_unpack"});
  program.defines["TK_ROW"] = std::to_string(shape.grid[0] * model.fields.size());
  return program;
}

}  // namespace

Plan plan_of(const Model& model, const Setup& setup) {
  const Shape shape(setup);
  const bool is_distributed = shape.ranks() > 1;
  if (is_distributed && is_library(setup))
    throw Unsupported("the OpenMP baseline runs on one rank; add --set ranks=1");
  const auto held = [](const Range& owned, std::int64_t ranks) {
    return static_cast<double>(owned.size() + std::min<std::int64_t>(ranks - 1, 2));
  };
  const double ny = held(shape.owned_by(0).y, shape.cut.y);
  const double nz = held(shape.owned_by(0).z, shape.cut.z);
  const auto row = static_cast<double>(shape.grid[0] * model.fields.size());
  if (std::max(row * ny, ny * nz) > std::numeric_limits<std::int32_t>::max())
    throw Unsupported("a rank takes fewer than 2^31 values in a plane, and fewer than 2^31 rows");

  Plan plan{program_for(model, setup, shape)};
  for (const char* name : {"field0", "field1"})
    plan.buffers[buffer_name(setup, name)] = real_bytes(setup, row * ny * nz);
  const double cells = static_cast<double>(shape.grid[0]) * static_cast<double>(shape.grid[1]) *
                       static_cast<double>(shape.grid[2]);
  plan.bytes = real_bytes(setup, 2 * cells * static_cast<double>(model.fields.size()));
  plan.flops = cells * model.flops;
  plan.fused = fused_steps(setup);
  if (!is_distributed) return plan;

  const auto copied = static_cast<double>(most_copied_rows(shape));
  for (const char* name : {"to_device", "from_early", "from_late"})
    plan.buffers[buffer_name(setup, name)] = real_bytes(setup, copied * row);
  plan.buffers[buffer_name(setup, "rows")] = 4 * copied * sizeof(std::int32_t);
  plan.host_bytes = real_bytes(setup, 8 * copied * row) + ny * nz * sizeof(std::int32_t);
  plan.waits_on_host = true;
  plan.has_ceiling = false;  // The measured ceilings describe only a single device.
  return plan;
}

Kernels::Kernels(Model its_model, const Setup& its_setup, Module& module, const Buffers& buffers)
    : model(std::move(its_model)),
      setup(its_setup),
      part(setup),
      row_values(part.grid[0] * model.fields.size()),
      row_bytes(row_values * bytes_of(setup.precision)),
      module_(module),
      buffers_(buffers) {}

Buffer& Kernels::buffer(const std::string& name) const {
  return *buffers_.at(buffer_name(setup, name));
}

Buffer& Kernels::field(std::size_t which) const { return buffer(which == 0 ? "field0" : "field1"); }

std::unique_ptr<Kernel> Kernels::step(const Box& box, std::size_t from) const {
  const Box& held = part.held;
  if (is_library(setup)) {
    const auto rows_of = [&](const Buffer& rows) {
      return [this, data = static_cast<std::byte*>(rows.native())](std::int64_t y, std::int64_t z) {
        return data + part.held.index(y, z) * row_bytes;
      };
    };
    return std::make_unique<LibraryCall>([this, old = RowAt(rows_of(field(from))),
                                          next = RowAt(rows_of(field(1 - from)))] {
      update_on_host(model, part, setup.precision, part.held.size(), std::identity(), old, next);
    });
  }
  if (box.size() == 0) return in_sequence({});
  std::vector<Argument> arguments{&field(from),
                                  &field(1 - from),
                                  word(held.y.size()),
                                  word(held.z.size()),
                                  word(box.y.first - held.y.first),
                                  word(box.y.end - held.y.first),
                                  word(box.z.first - held.z.first),
                                  word(box.z.end - held.z.first)};
  for (const double value : model.coefficients)
    arguments.emplace_back(real_scalar(setup.precision, value));
  const Dim3 threads{blocks_over(part.grid[0], each_thread(setup, "columns")),
                     blocks_over(box.y.size(), each_thread(setup, "rows")),
                     blocks_over(box.z.size(), each_thread(setup, "planes"))};
  Dim3 grid = blocks_for(threads, setup.block);
  if (fused_steps(setup) > 1) std::ranges::copy(fused_tiles(setup, part), grid.begin());
  return module_.bind({model.name + "_step", grid, setup.block, std::move(arguments)});
}

std::unique_ptr<Kernel> Kernels::move_rows(const char* kernel, std::size_t which, Buffer& packed,
                                           const Range& slots) const {
  if (slots.size() == 0) return in_sequence({});
  if (slots.size() * row_bytes > packed.bytes())
    throw std::logic_error("a copy of rows outgrows its buffer");
  return module_.bind({kernel,
                       {static_cast<std::uint64_t>(slots.size()), 1, 1},
                       {std::min<std::uint64_t>(row_values, 256), 1, 1},
                       {&field(which), &packed, &buffer("rows"), word(slots.first)}});
}

}  // namespace twinkern::stencil
