#include "workloads/matrix/matrix.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/system/files.hpp"
#include "core/util/errors.hpp"
#include "workloads/matrix/csr.hpp"
#include "workloads/matrix/file.hpp"
#include "workloads/matrix/generators.hpp"

namespace twinkern {
namespace {

/// Returns the length of a matrix file's extension, or 0 for another kind of file.
std::size_t ending_of(const std::string& file_name) {
  const std::string name = lower(file_name);
  for (const std::string_view ending : {".mtx", ".mtx.gz", ".tar.gz", ".tgz", ".tar"})
    if (name.ends_with(ending) && name != ending) return ending.size();
  return 0;
}

/// Calls `work`, and turns a Refusal or a lack of memory into an InputError that names the matrix.
template <class Work>
auto naming(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const sparse::Refusal& refusal) {
    throw InputError(fmt::format("{}: {}", name, refusal.what()));
  } catch (const std::bad_alloc&) {
    throw InputError(name + ": there is not enough memory for the matrix");
  }
}

void refuse_misspelt_generator(const std::string& name) {
  std::error_code ignored;
  if (name.find_first_of("/.") != std::string::npos || std::filesystem::exists(name, ignored))
    return;
  throw InputError(fmt::format(
      "'{}' is no file, and none of laplace2d:N, laplace3d:N and powerlaw:N[:SEED]", name));
}

}  // namespace

Matrix load_matrix(const std::string& name) {
  return naming(name, [&] {
    if (sparse::is_generator(name)) return sparse::generate(sparse::parse_generator(name), {});
    refuse_misspelt_generator(name);
    return sparse::read_matrix_file(name, {});
  });
}

MatrixShape shape_of(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::string, MatrixShape> known;
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(name); found != known.end()) return found->second;
  const MatrixShape shape = naming(name, [&] {
    if (sparse::is_generator(name)) return sparse::parse_generator(name).shape;
    const MatrixShape measured = sparse::measure(load_matrix(name));
    sparse::require_filled(measured.cols, "columns", measured.entries);
    return measured;
  });
  return known[name] = shape;
}

bool is_symmetric(const Matrix& matrix) {
  if (matrix.rows != matrix.cols) return false;
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    for (std::int32_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
      const double* mirror = sparse::find_entry(matrix, matrix.columns[i], row);
      if (matrix.values[i] != (mirror == nullptr ? 0 : *mirror)) return false;
    }
  }
  return true;
}

Strings matrices_in(const std::string& name) {
  std::error_code error;
  if (sparse::is_generator(name) || !std::filesystem::is_directory(name, error)) return {name};
  const std::filesystem::directory_iterator entries(name, error);
  if (error) throw InputError(fmt::format("cannot read {}: {}", name, error.message()));
  Strings files;
  for (const auto& entry : entries) {
    const std::string file = entry.path().filename();
    if (ending_of(file) > 0 && !file.starts_with('.') && !entry.is_directory(error))
      files.push_back(entry.path());
  }
  if (files.empty())
    throw InputError(name + ": the folder holds no .mtx, .mtx.gz, .tar.gz, .tgz or .tar file");
  std::ranges::sort(files);
  return files;
}

std::string matrix_title(const std::string& name) {
  if (sparse::is_generator(name)) return name;
  const std::string file = Path(name).filename();
  return file.substr(0, file.size() - ending_of(file));
}

}  // namespace twinkern
