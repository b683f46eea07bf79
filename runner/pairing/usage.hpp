#pragma once

#include "runner/pairing/steps.hpp"

namespace twinkern::pairing {

/// A Usage is all that one side's calls show of one piece.
struct Usage {
  std::size_t piece = 0;
  std::uint64_t bytes = 0;
  std::string name{};         ///< The name is that of a parameter or a variable, and may be empty.
  std::string description{};  ///< The description has a form such as "argument 2 of CUDA's scale".
  std::string symbol{};
  bool has_spare_room = false;  ///< A variable or a part of a pool is often longer than its data.
  draft::TypeLayout layout{};   ///< The layout is an element's, and has no leaves where unknown.
  std::optional<Data> start{};
  std::optional<Data> last{};  ///< This is the latest content that a call is known to have left.
  bool is_unset = false;
  bool is_written = false;
  bool is_made_on_device = false;  ///< An earlier call, and not the host, gave it its start.
  std::set<std::uint64_t> block_counts{};  ///< The launches that take it have so many blocks.
  /// The maps count the steps that have twins. Each such step takes the piece at this place among
  /// its buffers, and leaves this content where that is known.
  std::map<std::size_t, std::size_t> places{};
  std::map<std::size_t, Data> ends{};
};

/// Until the steps are chosen, any work before the first launch of twins may only make their
/// inputs.
enum class From : std::uint8_t { first_step, first_twins };

/// Gives the pieces that the side's calls in the steps take, in the order of their allocation.
std::vector<Usage> find_usages(const Sides& sides, std::size_t side, const Steps& steps, From from);

/// Gives the type that all numbers in the layout have, if they have one and fill it.
std::optional<Element> element_of(const draft::TypeLayout& layout, Language language);
Number number_of(const record::Texel& texel);

struct Elements {
  Both<Element> of{};
  /// Where the buffers hold structs of several types, both have this layout.
  const draft::TypeLayout* structs = nullptr;
  bool is_guess = false;  ///< No signature tells the type.
};

/// Works out how two pieces are read, if they are twins. Either may be null. Gives nothing where
/// one holds reals and the other integers.
std::optional<Elements> elements_of(const Sides& sides, const Both<const Usage*>& given);

}  // namespace twinkern::pairing
