#pragma once

#include "pair_file/run/slot.hpp"

namespace twinkern::pair {

/// A StructLayout is a struct as one side's language lays it out.
struct StructLayout {
  struct Member {
    const Field* field = nullptr;
    Number number = Number::u8;
    std::size_t offset = 0;
  };
  /// Each number of each field is a member, and so is each pointer. Padding is none.
  std::vector<Member> members{};
  std::size_t bytes = 0;

  [[nodiscard]] Stride stride(std::size_t first, std::size_t count) const;
};

StructLayout lay_out_struct(const Fields& fields, Language language, Precision precision,
                            const Variables& variables);

/// Where a side has the first one's fields in another order, as a port may for their alignment, its
/// members are put in the first one's order, so that they correspond by name.
void order_by_names(BySide<StructLayout>& layouts);

/// A MemberRun is a longest run of members that lie in one field on every side.
struct MemberRun {
  std::size_t first = 0;
  std::size_t count = 0;
  std::string name{};
};

/// Throws InputError where the sides' structs have different numbers of members.
std::vector<MemberRun> common_runs(const Arg& arg, const BySide<StructLayout>& layouts);

/// Gives the run of all the members of the field that has member `index`.
MemberRun field_around(const StructLayout& layout, std::size_t index);

}  // namespace twinkern::pair
