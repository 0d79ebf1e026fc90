// UTF-8 checks and name comparison.
#include "base/text.h"

// The length of the well-formed character at `bytes`, or 0.
static size_t character_length(const uint8_t *bytes, size_t available) {
    uint8_t lead = bytes[0];
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    size_t length = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
    if (length > available) return 0;
    uint32_t code = lead & (0xFFu >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

size_t wbi_utf8_prefix(const char *text, size_t length) {
    size_t at = 0;
    while (at < length) {
        size_t step = character_length((const uint8_t *)text + at, length - at);
        if (step == 0) break;
        at += step;
    }
    return at;
}

void wbi_utf8_repair(char *text, size_t length) {
    for (size_t at = wbi_utf8_prefix(text, length); at < length; at += wbi_utf8_prefix(text + at, length - at)) {
        text[at] = '?';
    }
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool wbi_names_match(const char *name, const char *other, size_t other_length) {
    const char *end = other + other_length;
    for (;; name++, other++) {
        while (*name == '_') name++;
        while (other < end && *other == '_') other++;
        if (*name == '\0' || other == end) return *name == '\0' && other == end;
        if (lower(*name) != lower(*other)) return false;
    }
}

uint64_t wbi_text_hash(const char *text) {
    uint64_t hash = 0xCBF29CE484222325u;
    for (; *text; text++) hash = (hash ^ (uint8_t)*text) * 0x100000001B3u;
    return wbi_mix(hash);
}
