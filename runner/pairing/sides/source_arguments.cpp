#include "runner/pairing/sides/source_arguments.hpp"

#include <fmt/core.h>

#include <ranges>

#include "core/util/align_in_order.hpp"
#include "runner/pairing/usage.hpp"

namespace twinkern::pairing {
namespace {

using record::ArgumentKind;
using Kind = Parameter::Kind;

/// A Port is one thing that a recorded launch gives, or that a source's kernel takes: a buffer or a
/// value, as an argument or as a member of a struct with pointers.
struct Port {
  bool is_buffer = false;
  std::string name{};
  std::size_t argument = 0;
  std::size_t at = 0;     ///< The port lies so many bytes into its argument.
  std::size_t bytes = 0;  ///< Only a value has a size.
  std::optional<Number> number{};
  bool is_variable = false;
  bool is_null = false;
};

std::optional<Number> only_number(const draft::TypeLayout& layout) {
  return layout.leaves.size() == 1 ? std::optional(layout.leaves[0].type.number) : std::nullopt;
}

bool has_pointers(const Parameter& parameter) {
  return parameter.kind == Kind::value &&
         std::ranges::any_of(parameter.layout.leaves, &draft::Leaf::is_pointer);
}

double score_of_ports(const Port& given, const Port& taken) {
  if (given.is_buffer != taken.is_buffer) return 0;
  const bool are_typed = given.number && taken.number;
  if (are_typed && is_real(*given.number) != is_real(*taken.number)) return 0;
  const bool is_converted =
      are_typed && given.bytes == bytes_of(*given.number) && taken.bytes == bytes_of(*taken.number);
  if (given.bytes != taken.bytes && !is_converted) return 0;
  return given.is_null ? 0.5 : 1;
}

class SourceLaunch {
 public:
  SourceLaunch(const Side& recorded, const record::LaunchEvent& launch, const SourceTwin& twin,
               Remarks& remarks)
      : recorded_(recorded), given_(launch), twin_(twin), remarks_(remarks), launch_(launch) {
    parameters_ = twin.kernel->parameters;
    parameters_.insert(parameters_.end(), twin.constants.begin(), twin.constants.end());
  }

  record::LaunchEvent run() {
    launch_.arguments.assign(parameters_.size(), {});
    for (std::size_t i = 0; i < parameters_.size(); ++i) add_taken(i);
    for (std::size_t i = 0; i < given_.arguments.size(); ++i) add_given(i);
    connect_ports();
    set_shape();
    return std::move(launch_);
  }

 private:
  /// Gives a recorded argument of this kind that is the `nth` of it, or null.
  [[nodiscard]] const record::Argument* nth_given(ArgumentKind kind, std::size_t nth) const {
    for (const record::Argument& argument : given_.arguments) {
      if (argument.kind == kind && nth-- == 0) return &argument;
    }
    return nullptr;
  }

  [[nodiscard]] std::size_t count_before(Kind kind, std::size_t end) const {
    return std::ranges::count(std::span(parameters_).first(end), kind, &Parameter::kind);
  }

  void add_local(std::size_t index) {
    record::Argument& local = launch_.arguments[index] = {ArgumentKind::local};
    const record::Argument* given =
        nth_given(ArgumentKind::local, count_before(Kind::local, index));
    const bool is_only = count_before(Kind::local, parameters_.size()) == 1;
    local.extent = given != nullptr ? given->extent : is_only ? given_.shared_bytes : 0;
    if (local.extent > 0) return;
    const auto [x, y, z] = given_.block;
    local.extent = std::max<std::uint64_t>(x * y * z * parameters_[index].layout.bytes, 1);
    add_unique(remarks_.questions, fmt::format("How many bytes does {} of {} need? Here it gets an "
                                               "element for each thread of a block.",
                                               parameters_[index].name, twin_.title));
  }

  void add_taken(std::size_t index) {
    const Parameter& parameter = parameters_[index];
    record::Argument& argument = launch_.arguments[index];
    if (parameter.kind == Kind::local) return add_local(index);
    if (parameter.kind == Kind::sampler) {
      const std::size_t nth = count_before(Kind::sampler, index);
      const record::Argument* given = nth_given(ArgumentKind::sampler, nth);
      if (given == nullptr) given = nth_given(ArgumentKind::texture, nth);
      argument = {.kind = ArgumentKind::sampler,
                  .sampling = given == nullptr ? record::Sampling() : given->sampling};
      return;
    }
    const bool is_variable = index >= twin_.kernel->parameters.size();
    const bool is_buffer = parameter.kind != Kind::value || is_variable;
    argument.bytes.resize(is_buffer ? sizeof(std::uint64_t) : parameter.layout.bytes);
    if (!has_pointers(parameter) || is_variable)
      return taken_.push_back({is_buffer, parameter.name, index, 0,
                               is_buffer ? 0 : argument.bytes.size(), only_number(parameter.layout),
                               is_variable});
    for (std::size_t i = 0; i < given_.arguments.size(); ++i) {
      const record::Argument& given = given_.arguments[i];
      if (given.bytes.size() != argument.bytes.size() || given.pointers.empty() ||
          !copied_.insert(i).second)
        continue;
      argument = given;
      return;
    }
    for (const draft::Leaf& leaf : parameter.layout.leaves) {
      const auto type = leaf.is_pointer ? leaf.pointee : leaf.type;
      taken_.push_back({leaf.is_pointer, leaf.name, index, leaf.offset,
                        leaf.is_pointer ? 0 : leaf.length * leaf.type.bytes(twin_.language),
                        type ? std::optional(type->number) : std::nullopt});
    }
  }

  void add_given(std::size_t index) {
    const record::Argument& argument = given_.arguments[index];
    const Parameter& parameter = recorded_.parameter(given_, index);
    if (copied_.contains(index) || argument.kind == ArgumentKind::local ||
        argument.kind == ArgumentKind::sampler)
      return;
    const std::string& name = argument.name.empty() ? parameter.name : argument.name;
    const bool is_pointer = parameter.kind == Kind::buffer;
    const auto number =
        is_pointer || argument.pointers.empty() ? only_number(parameter.layout) : std::nullopt;
    for (const record::Pointer& pointer : argument.pointers)
      given_ports_.push_back({true, name, index, pointer.at, 0, number, !argument.name.empty()});
    if (argument.pointers.empty())
      given_ports_.push_back({is_pointer, name, index, 0, is_pointer ? 0 : argument.bytes.size(),
                              number, false, is_pointer});
  }

  void connect(const Port& given, const Port& taken) {
    const record::Argument& from = given_.arguments[given.argument];
    record::Argument& to = launch_.arguments[taken.argument];
    if (!taken.is_buffer) {
      auto* const place = reinterpret_cast<std::byte*>(&to.bytes.at(taken.at));
      const auto* const source = reinterpret_cast<const std::byte*>(from.bytes.data());
      if (given.bytes == taken.bytes || !given.number || !taken.number) {
        std::copy_n(source, taken.bytes, place);
      } else {
        store_number(*taken.number,
                     std::clamp(load_number(*given.number, source), least_of(*taken.number),
                                most_of(*taken.number)),
                     place);
      }
      return;
    }
    const auto pointer = std::ranges::find(from.pointers, given.at, &record::Pointer::at);
    if (pointer == from.pointers.end()) return;
    to.pointers.push_back({taken.at, pointer->place});
    to.extent = from.extent;
    const Kind kind = parameters_[taken.argument].kind;
    if (taken.is_variable) {
      to.kind = ArgumentKind::variable;
      to.name = taken.name;
    } else if (kind == Kind::texture || kind == Kind::surface) {
      to.kind = kind == Kind::texture ? ArgumentKind::texture : ArgumentKind::surface;
      to.texel = from.texel.channels > 0 ? from.texel : record::Texel{record::Channel::real, 4, 1};
      const record::Argument* sampler = nth_given(ArgumentKind::sampler, 0);
      to.sampling = sampler != nullptr ? sampler->sampling : from.sampling;
    }
  }

  void connect_by_name() {
    std::erase_if(taken_, [&](const Port& taken) {
      const auto given = std::ranges::find_if(given_ports_, [&](const Port& each) {
        return !each.name.empty() && lower(each.name) == lower(taken.name) &&
               score_of_ports(each, taken) > 0;
      });
      if (given == given_ports_.end()) return false;
      connect(*given, taken);
      given_ports_.erase(given);
      return true;
    });
  }

  /// Buffers and values each keep their order, but a port may mix the two in another way.
  void connect_in_order(bool are_buffers) {
    Both<std::vector<Port>> ports{given_ports_, taken_};
    for (std::vector<Port>& list : ports)
      std::erase_if(list, [&](const Port& port) { return port.is_buffer != are_buffers; });
    // Triton passes pointers of its own after those of the kernel, which are mostly null.
    const auto is_zero = [&](const Port& port) {
      return port.is_null || given_.arguments[port.argument].bytes == std::string(8, '\0');
    };
    while (ports[0].size() > ports[1].size() && is_zero(ports[0].back()) &&
           given_.arguments[ports[0].back().argument].pointers.empty())
      ports[0].pop_back();
    const auto pairs = align_in_order(ports[0].size(), ports[1].size(), [&](auto i, auto j) {
      return score_of_ports(ports[0][i], ports[1][j]);
    });
    for (const auto& [i, j] : pairs) connect(ports[0][i], ports[1][j]);
    if (ports[1].empty()) return;
    Strings open = names_in(ports[1]);
    for (const auto& [i, j] : std::views::reverse(pairs))
      open.erase(open.begin() + static_cast<std::ptrdiff_t>(j));
    const std::string order = fmt::format(
        "{} of {} are the {} of {}, in their order", join(names_in(ports[1]), ", "), twin_.title,
        are_buffers ? "buffers" : "values", recorded_.kernel_title(given_.kernel));
    if (!open.empty()) {
      add_unique(remarks_.questions,
                 fmt::format("What does {} take for {}? The recorded launch has nothing left for "
                             "that, so it gets {} here.{}",
                             twin_.title, join(open, ", "), are_buffers ? "a null pointer" : "0",
                             pairs.empty() ? "" : " The others are given in their order."));
    } else if (pairs.size() < ports[0].size()) {
      add_unique(remarks_.questions,
                 fmt::format("Is it right that {}? The recorded launch has {} more.", order,
                             ports[0].size() - pairs.size()));
    } else if (pairs.size() > 1) {
      add_unique(remarks_.guesses, order);
    }
  }

  void connect_ports() {
    connect_by_name();
    connect_in_order(true);
    connect_in_order(false);
    std::erase_if(launch_.arguments,
                  [&, index = std::size_t{0}](const record::Argument& each) mutable {
                    return index++ >= twin_.kernel->parameters.size() && each.pointers.empty();
                  });
  }

  void set_shape() {
    const draft::SourceKernel& kernel = *twin_.kernel;
    launch_.shared_bytes = kernel.has_dynamic_shared ? given_.shared_bytes : 0;
    for (const record::Argument& argument : given_.arguments) {
      if (kernel.has_dynamic_shared && argument.kind == ArgumentKind::local)
        launch_.shared_bytes += argument.extent;
    }
    if (kernel.required_block) launch_.block = *kernel.required_block;
    if (launch_.block[0] == 0 && twin_.language == Language::cuda)
      launch_.block =
          launch_.dimensions == 1 ? record::Extent{256, 1, 1} : record::Extent{16, 16, 1};
    while (kernel.most_threads && launch_.block[0] > 1 &&
           launch_.block[0] * launch_.block[1] * launch_.block[2] > *kernel.most_threads)
      launch_.block[0] /= 2;
    add_unique(remarks_.guesses, fmt::format("{} is launched with the threads {}of {}", twin_.title,
                                             launch_.block == given_.block ? "and the blocks " : "",
                                             recorded_.kernel_title(given_.kernel)));
  }

  const Side& recorded_;
  const record::LaunchEvent& given_;
  const SourceTwin& twin_;
  Remarks& remarks_;
  record::LaunchEvent launch_;
  Parameters parameters_;
  std::vector<Port> given_ports_;
  std::vector<Port> taken_;
  std::set<std::size_t> copied_;  ///< These recorded structs are passed on whole.
};

}  // namespace

record::LaunchEvent launch_for_source(const Side& recorded, const record::LaunchEvent& launch,
                                      const SourceTwin& twin, Remarks& remarks) {
  return SourceLaunch(recorded, launch, twin, remarks).run();
}

}  // namespace twinkern::pairing
