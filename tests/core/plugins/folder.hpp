// A scratch folder that removes itself. Names are UTF-8.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

namespace apptest {

struct Folder {
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("worldbit-assets-" + std::to_string(std::random_device{}()));

    Folder() {
        std::filesystem::create_directory(path);
    }
    Folder(const Folder &) = delete;
    Folder &operator=(const Folder &) = delete;
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::string text(const std::string &name = ".") const {
        return (path / std::filesystem::u8path(name)).u8string();
    }
    void write(const std::string &name, const std::string &bytes) const {
        const std::filesystem::path file = path / std::filesystem::u8path(name);
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file, std::ios::binary) << bytes;
    }
};

} // namespace apptest
