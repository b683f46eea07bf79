#include "workloads/matrix/file.hpp"

#include <array>

#include "core/system/files.hpp"
#include "core/util/errors.hpp"
#include "workloads/matrix/market.hpp"
#include "workloads/matrix/scanner.hpp"
#include "workloads/matrix/tar.hpp"

namespace twinkern::sparse {
namespace {

void refuse_other_formats(std::string_view head) {
  constexpr std::array<std::pair<const char*, const char*>, 6> formats{
      {{"PK\x03\x04", "a zip archive; unpack it first"},
       {"BZh", "packed by bzip2; unpack it first"},
       {"\xfd\x37zXZ", "packed by xz; unpack it first"},
       {"\x28\xb5\x2f\xfd", "packed by zstd; unpack it first"},
       {"\x1f\x8b", "packed by gzip twice; unpack it first"},
       {"MATLAB ", "a MATLAB file; download the Matrix Market one"}}};
  for (const auto& [magic, what] : formats)
    if (head.starts_with(magic)) throw Refusal(std::string("it is ") + what);
}

/// Hidden members do not count, because macOS adds one to an archive for each file.
bool is_market_text(const Path& member) {
  return lower(member.extension().string()) == ".mtx" &&
         !member.filename().string().starts_with('.');
}

/// A SuiteSparse archive has its matrix in NAME/NAME.mtx, beside right-hand sides and coordinates.
bool is_main(const Path& member, const std::string& archive) {
  return member.stem() == member.parent_path().filename() || member.stem() == matrix_title(archive);
}

Matrix read_member(Tar& tar, const std::string& path, const std::string& member,
                   const Limits& limits) {
  return read_market(tar, fmt::format("{}({})", path, printable(member)), limits);
}

[[noreturn]] void refuse_choice(Strings members) {
  if (members.empty()) throw Refusal("the archive holds no .mtx file");
  throw Refusal(fmt::format("the archive holds several matrices ({}); unpack it, and name one",
                            printable(some_of(std::move(members), 4))));
}

Matrix read_archive(FileSource& file, const std::string& path, const Limits& limits) {
  constexpr std::size_t most_listed = 1000;
  Tar tar(file);
  std::optional<Matrix> matrix;
  Strings mains;
  Strings others;
  while (const std::optional<std::string> member = tar.next()) {
    if (!is_market_text(*member)) continue;
    if (is_main(*member, path)) {
      mains.push_back(*member);
      if (matrix) refuse_choice(mains);
      matrix = read_member(tar, path, *member, limits);
    } else if (others.size() < most_listed) {
      others.push_back(*member);
    }
  }
  file.skip_rest();  // gzip's checksum is tested only at the end of the file.
  if (matrix) return std::move(*matrix);
  if (others.size() != 1) refuse_choice(others);

  // The only .mtx member is the matrix. The stream has passed it, so the archive is read again.
  if (!std::filesystem::is_regular_file(path))
    throw Refusal("from a pipe, an archive's matrix must be named NAME/NAME.mtx");
  FileSource reopened(path, limits);
  Tar again(reopened);
  while (const std::optional<std::string> member = again.next())
    if (member == others[0]) return read_member(again, path, *member, limits);
  throw Refusal("the archive changed while it was read");
}

}  // namespace

Matrix read_matrix_file(const std::string& path, const Limits& limits) try {
  FileSource file(path, limits);
  if (is_tar(file.head())) return read_archive(file, path, limits);
  refuse_other_formats(file.head());
  return read_market(file, path, limits);
} catch (const Refusal& refusal) {
  throw InputError(fmt::format("{}: {}", path, refusal.what()));
}

}  // namespace twinkern::sparse
