# This script writes FILES into OUTPUT as embedded_files(), since C++20 cannot embed a file itself.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ ${path} content)
  string(APPEND entries "      {\"${path}\", R\"tk_embedded(${content})tk_embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/util/embedded.hpp\"

const std::map<std::string, std::string_view>& twinkern::embedded_files() {
  static const std::map<std::string, std::string_view> files{
${entries}  };
  return files;
}
")
