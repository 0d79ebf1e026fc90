// UTF-8 checks and name comparison.
#ifndef WBI_BASE_TEXT_H
#define WBI_BASE_TEXT_H

#include "base/compiler.h"

// How many leading bytes are well-formed UTF-8.
size_t wbi_utf8_prefix(const char *text, size_t length);

// Replaces each byte that is not well-formed UTF-8 by '?'.
void wbi_utf8_repair(char *text, size_t length);

// Compares as field names do, ignoring ASCII case and underscores. `other` need not be terminated.
bool wbi_names_match(const char *name, const char *other, size_t other_length);

uint64_t wbi_text_hash(const char *text);

#endif
