// Writes snapshots by hand, as docs/snapshot-format.md describes them, with a right checksum around any content.
#pragma once

#include "saving.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace wbtest::forge {

template <class T> Bytes raw(std::initializer_list<T> numbers) {
    return {reinterpret_cast<const char *>(numbers.begin()), numbers.size() * sizeof(T)};
}

// A MessagePack marker with a 32-bit number.
inline Bytes wide(uint8_t marker, size_t number) {
    return raw<uint8_t>({marker, static_cast<uint8_t>(number >> 24), static_cast<uint8_t>(number >> 16),
                         static_cast<uint8_t>(number >> 8), static_cast<uint8_t>(number)});
}

inline Bytes num(size_t number) {
    return wide(0xCE, number);
}
inline Bytes str(const Bytes &text) {
    return wide(0xDB, text.size()) + text;
}
inline Bytes bin(const Bytes &data) {
    return wide(0xC6, data.size()) + data;
}
inline Bytes array(const std::vector<Bytes> &items) {
    Bytes packed = wide(0xDD, items.size());
    for (const Bytes &item : items) packed += item;
    return packed;
}

using Keys = std::map<std::string, Bytes>;

inline Bytes map(const Keys &keys) {
    Bytes packed = wide(0xDF, keys.size());
    for (const auto &[key, value] : keys) packed += str(key) + value;
    return packed;
}

inline Bytes record(const Bytes &kind, const Keys &keys, const Bytes &data = "", uint32_t flags = 1, size_t size = 0) {
    const Bytes rest = str(kind) + num(flags) + map(keys) + num(size ? size : data.size()) + bin(data);
    return "\x96" + num(rest.size()) + rest;
}

// Adds the trailer to all that comes before it.
inline Bytes sealed(const Bytes &body) {
    return body + "\x96" + num(17) +
           "\xA3"
           "end"
           "\x01\x80\x08\xC4\x08" +
           raw<uint64_t>({XXH3_64bits(body.data(), body.size())});
}

inline Bytes file(const Bytes &records) {
    return sealed("\x92\xA8Worldbit\x01" + records);
}

inline Bytes header(const Bytes &scope = "world") {
    return record("header", {{"content", str("snapshot")}, {"scope", str(scope)}});
}

inline Bytes rows(std::initializer_list<uint16_t> items) {
    return bin(raw(items));
}

inline Bytes one_field_type(const Bytes &name, const Bytes &category, const Bytes &field, const Bytes &type,
                            bool list = false) {
    const Bytes fields = array({map({{"name", str(field)}, {"type", str(type)}, {"list", list ? "\xC3" : "\xC2"}})});
    return record("type", {{"name", str(name)}, {"category", str(category)}, {"fields", fields}}, Bytes(8, '\0'));
}

// The numbers of the types in `preamble`.
enum : uint32_t { DEFAULT, CHILD_OF, LIKES, NAME, NUMBERS };

// The header, some sample types and cluster 0.
inline Bytes preamble(const Bytes &scope = "world") {
    const auto relation = [](const Bytes &name, uint32_t flags) {
        return record("type", {{"name", str(name)}, {"category", str("relation")}, {"flags", num(flags)}},
                      Bytes(8, '\0'));
    };
    return header(scope) + record("type", {{"name", str("Default")}, {"category", str("kind")}}) +
           relation("ChildOf", 10) + relation("Likes", 4) + one_field_type("Name", "component", "text", "string") +
           one_field_type("Numbers", "list", "items", "i32", true) + record("cluster", {{"id", num(0)}});
}

// By default, three loaded entities of the first generation in rows 0 to 2.
inline Bytes chunk(Keys changes = {}, const Bytes &stamps = raw<uint32_t>({5})) {
    changes.insert({{"index", num(0)},
                    {"cluster", num(0)},
                    {"kinds", array({num(1), num(DEFAULT)})},
                    {"rows", rows({0, 0x8002})}});
    return record("chunk", changes, stamps);
}

inline Bytes column(uint32_t type, const Bytes &present, const Bytes &data) {
    return record("column", {{"type", num(type)}, {"rows", present}}, data);
}

} // namespace wbtest::forge
