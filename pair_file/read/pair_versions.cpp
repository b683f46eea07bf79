#include "pair_file/read/pair_versions.hpp"

namespace twinkern::pair {
namespace {

bool may_be_f64(const Type& type) { return type.is_real || type.element.number == Number::f64; }

bool holds_f64(const Arg& arg) {
  return std::ranges::any_of(arg.type, may_be_f64) ||
         std::ranges::any_of(arg.fields, [](const Fields& fields) {
           return std::ranges::any_of(fields, may_be_f64, &Field::type);
         });
}

bool has_places_in_bytes(const PairFile& file, const Arg& arg) {
  const auto is_padded = [](const Fields& fields) {
    return std::ranges::count(fields, Field::Kind::padding, &Field::kind) > 0;
  };
  return std::ranges::count(file.args, arg.name, &Arg::target) > 0 ||
         std::ranges::any_of(arg.fields, is_padded) ||
         (arg.is_struct && arg.init.kind == Content::Kind::file);
}

}  // namespace

PairFile in_f32(PairFile file) {
  const auto narrow = [](Type& type) {
    if (may_be_f64(type)) type = {{Number::f32, type.element.lanes}};
  };
  for (Arg& arg : file.args) {
    if (holds_f64(arg) && has_places_in_bytes(file, arg))
      throw Unsupported("the pair file lays " + arg.name + " out in bytes, so it cannot be f32");
    std::ranges::for_each(arg.type, narrow);
    for (Fields& fields : arg.fields) std::ranges::for_each(fields, narrow, &Field::type);
    arg.recorded.assign(arg.recorded.size(), {});
  }
  return file;
}

}  // namespace twinkern::pair
