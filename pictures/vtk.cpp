#include <fmt/core.h>

#include <bit>
#include <numeric>
#include <span>

#include "pictures/pictures.hpp"

namespace twinkern {

namespace {

std::string xml_header(const char* type) {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n"
      R"(<VTKFile type="{}" version="1.0" byte_order="{}Endian" header_type="UInt64">)"
      "\n",
      type, std::endian::native == std::endian::little ? "Little" : "Big");
}

/// In a VTK file the arrays follow the XML as raw bytes, each after its length.
class Arrays {
 public:
  explicit Arrays(Precision precision) : precision_(precision) {}

  /// Each `add` appends to `bytes`, and returns the XML element that refers to the array.
  template <class T>
  std::string add(const std::string& name, const char* type, std::size_t components,
                  const std::vector<T>& values) {
    const std::size_t offset = bytes.size();
    const std::uint64_t length = values.size() * sizeof(T);
    bytes.append(reinterpret_cast<const char*>(&length), sizeof length);
    bytes.append(reinterpret_cast<const char*>(values.data()), length);
    return fmt::format(
        R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
        "\n",
        type, name, components, offset);
  }

  std::string add(const Field& field) {
    if (precision_ == Precision::f64)
      return add(field.name, "Float64", field.components, field.values);
    return add(field.name, "Float32", field.components,
               std::vector<float>(field.values.begin(), field.values.end()));
  }

  std::string add_point_data(std::span<const Field> fields) {
    std::string xml = fmt::format("<PointData Scalars=\"{}\">\n", fields[0].name);
    for (const Field& field : fields) xml += add(field);
    return xml + "</PointData>\n";
  }

  std::string bytes;

 private:
  Precision precision_;
};

/// Each cell's centre is written as a point, so that ParaView draws contours without a conversion.
std::string image_data(const Snapshot& snapshot, Arrays& arrays) {
  const Dim3& grid = snapshot.grid;
  return xml_header("ImageData") +
         fmt::format(
             "<ImageData WholeExtent=\"{0}\" Origin=\"{1} {1} {1}\" Spacing=\"{2} {2} {2}\">\n"
             "<Piece Extent=\"{0}\">\n{3}</Piece>\n</ImageData>\n",
             fmt::format("0 {} 0 {} 0 {}", grid[0] - 1, grid[1] - 1, grid[2] - 1),
             snapshot.spacing / 2, snapshot.spacing, arrays.add_point_data(snapshot.fields));
}

/// Each body is also written as a vertex, without which ParaView shows nothing.
std::string poly_data(const Snapshot& snapshot, Arrays& arrays) {
  std::vector<std::int64_t> numbers(snapshot.fields.at(0).values.size() / 3);
  std::string xml = xml_header("PolyData");
  xml += fmt::format("<PolyData>\n<Piece NumberOfPoints=\"{0}\" NumberOfVerts=\"{0}\">\n",
                     numbers.size());
  xml += arrays.add_point_data(std::span(snapshot.fields).subspan(1));
  xml += "<Points>\n" + arrays.add(snapshot.fields[0]) + "</Points>\n<Verts>\n";
  std::iota(numbers.begin(), numbers.end(), 0);
  xml += arrays.add("connectivity", "Int64", 1, numbers);
  std::iota(numbers.begin(), numbers.end(), 1);
  xml += arrays.add("offsets", "Int64", 1, numbers);
  return xml + "</Verts>\n</Piece>\n</PolyData>\n";
}

}  // namespace

std::string vtk_extension(const Snapshot& snapshot) { return snapshot.grid[0] > 0 ? "vti" : "vtp"; }

std::string to_vtk(const Snapshot& snapshot) {
  Arrays arrays(snapshot.precision);
  const std::string xml = (snapshot.grid[0] > 0 ? image_data : poly_data)(snapshot, arrays);
  arrays.bytes.insert(0, xml + "<AppendedData encoding=\"raw\">\n_");
  arrays.bytes += "\n</AppendedData>\n</VTKFile>\n";
  return std::move(arrays.bytes);
}

std::string to_collection(const std::vector<std::pair<double, std::string>>& files) {
  std::string xml = xml_header("Collection") + "<Collection>\n";
  for (const auto& [time, file] : files)
    xml += fmt::format("<DataSet timestep=\"{:.12g}\" file=\"{}\"/>\n", time, file);
  return xml + "</Collection>\n</VTKFile>\n";
}

}  // namespace twinkern
