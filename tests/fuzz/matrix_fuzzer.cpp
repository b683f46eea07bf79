// `scripts/fuzz matrix` runs this libFuzzer target.
#include "tests/support/matrices.hpp"
#include "workloads/matrix/tar.hpp"

namespace twinkern::test {
namespace {

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

/// Repairs the checksums of tar headers, since the reader would refuse any mutated header.
std::string with_tar_checksums(std::string bytes) {
  for (std::size_t at = 0; at + 512 <= bytes.size(); at += 512) {
    const std::string_view header = std::string_view(bytes).substr(at, 512);
    if (!sparse::is_tar(header) || header[155] != ' ') continue;
    std::fill_n(&bytes[at + 148], 8, ' ');
    unsigned sum = 0;
    for (const char byte : header) sum += static_cast<unsigned char>(byte);
    fmt::format("{:06o}", sum).copy(&bytes[at + 148], 6);
  }
  return bytes;
}

void check_reader(const std::string& input) {
  Matrix matrix{};
  try {
    matrix = read_bytes(with_tar_checksums(input), {1U << 18U, 1U << 20U});
  } catch (const InputError& error) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
    require(std::ranges::all_of(std::string_view(error.what()), is_plain), "a message is one line");
    return;
  }
  require(is_well_formed(matrix), "the matrix is well formed");
  const std::string text = as_market(matrix);
  require(as_market(read_bytes(text)) == text, "writing and reading change nothing");
  const std::string banner = lower(input.substr(0, input.find_first_of("\r\n")));
  const bool claims_symmetry = banner == "%%matrixmarket matrix coordinate real symmetric" ||
                               banner == "%%matrixmarket matrix array real symmetric";
  require(is_symmetric(matrix) || !claims_symmetry || sparse::is_tar(input), "mirroring is exact");
}

}  // namespace
}  // namespace twinkern::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  twinkern::test::check_reader({data, data + size});
  return 0;
}
