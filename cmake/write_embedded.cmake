# Writes OUTPUT, which defines embedded_files() with the content of FILES.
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
