# Writes OUTPUT, which defines kernel_files() with the text of FILES, whose paths are from the working directory.
set(entries "")
foreach(file IN LISTS FILES)
    file(READ ${file} text)
    string(APPEND entries "        {\"${file}\", R\"kernel(${text})kernel\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"runtime/kernel.hpp\"

const std::map<std::string_view, std::string_view>& ringmill::runtime::kernel_files() {
    static const std::map<std::string_view, std::string_view> files{
${entries}    };
    return files;
}
")
