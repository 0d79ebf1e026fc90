// Travel URLs: [protocol://][host[:port]/]level?key=value?flag#portal
#include "app/url.h"

#include "base/text.h"

#include <stdio.h>

#define MALFORMED(reason, ...)                                                                                         \
    wbi_fail(WB_ERROR_ARGUMENT, "the URL '%.400s' is malformed: " reason, p->text, __VA_ARGS__)
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef struct parser {
    const char *text;
    wbi_arena *arena;
    const wb_allocator *allocator;
    wb_url *url;
    wb_url_option *options;
} parser;

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool starts_with(const char *key, const char *prefix) {
    while (*prefix && lower(*key) == lower(*prefix)) key++, prefix++;
    return !*prefix;
}

static uint32_t index_of(const wb_url *url, const char *key) {
    uint32_t at = 0;
    while (at < url->option_count &&
           !(starts_with(url->options[at].key, key) && starts_with(key, url->options[at].key)))
        at++;
    return at;
}

const char *wbi_url_find(const wb_url *url, const char *key) {
    uint32_t at = index_of(url, key);
    return at < url->option_count ? url->options[at].value : NULL;
}

static char *copy_part(const parser *p, const char *start, size_t length) {
    char *part = wbi_arena_copy(p->arena, p->allocator, NULL, length + 1);
    if (part) memcpy(part, start, length); // NOLINT(bugprone-not-null-terminated-result): it is zeroed.
    return part;
}

static wb_status keep(const parser *p, const char **text) {
    *text = wbi_arena_text(p->arena, p->allocator, *text);
    return *text ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status inherit(parser *p, const wbi_url_request *request) {
    const wb_url *base = request->mode == WB_TRAVEL_ABSOLUTE ? NULL : request->base;
    wb_url *url = p->url;
    *url = (wb_url){sizeof *url, 0, "", "", "", "", "", NULL, 0};
    if (base && request->mode == WB_TRAVEL_RELATIVE) *url = *base;
    url->option_count = base ? base->option_count : 0;
    size_t room = url->option_count;
    for (const char *c = p->text; *c; c++) room += *c == '?';
    url->options = p->options = wbi_arena_alloc(p->arena, p->allocator, room * sizeof *p->options);
    if (!p->options) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; base && i < base->option_count; i++) {
        p->options[i] = base->options[i];
        WBI_TRY(keep(p, &p->options[i].key));
        WBI_TRY(keep(p, &p->options[i].value));
    }
    WBI_TRY(keep(p, &url->protocol));
    WBI_TRY(keep(p, &url->host));
    WBI_TRY(keep(p, &url->level));
    return keep(p, &url->portal);
}

static wb_status read_option(const parser *p, char *option) {
    wb_url *url = p->url;
    if (option[0] == '-') {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < url->option_count; i++) {
            if (!starts_with(p->options[i].key, option + 1)) p->options[kept++] = p->options[i];
        }
        url->option_count = kept;
        return WB_OK;
    }
    char *equals = strchr(option, '=');
    if (!*option || equals == option) return MALFORMED("%s", "an option has no key: write ?key=value or ?flag");
    if (equals) *equals = '\0';
    uint32_t at = index_of(url, option);
    p->options[at] = (wb_url_option){option, equals ? equals + 1 : ""};
    url->option_count += at == url->option_count;
    return WB_OK;
}

static wb_status read_port(const parser *p, const char *digits) {
    size_t length = strspn(digits, DIGITS);
    uint32_t port = 0;
    for (size_t i = 0; i < length && port <= UINT16_MAX; i++) port = port * 10 + (uint32_t)(digits[i] - '0');
    if (digits[length] || port == 0 || port > UINT16_MAX)
        return MALFORMED("its port '%s' is not from 1 to 65535", digits);
    p->url->port = port;
    return WB_OK;
}

static wb_status read_host(const parser *p, char *host) {
    size_t length = strspn(host, LETTERS DIGITS ".-_");
    if (host[0] == '[') {
        length = 1 + strspn(host + 1, DIGITS "abcdefABCDEF:.");
        length = length > 1 && host[length] == ']' ? length + 1 : 0;
    }
    if (length == 0 || (host[length] && host[length] != ':')) return MALFORMED("'%s' is no host name or address", host);
    p->url->host = host;
    p->url->port = 0;
    if (!host[length]) return WB_OK;
    host[length] = '\0';
    return read_port(p, host + length + 1);
}

// All that comes before the options and the portal.
static wb_status read_place(const parser *p, const wbi_url_request *request, char *place) {
    bool has_host = false;
    if (!request->is_level(request->user, place)) {
        char *mark = strstr(place, "://");
        if (mark) {
            *mark = '\0';
            if (!*place || place[strspn(place, LETTERS DIGITS "+.-")]) return MALFORMED("'%s' is no protocol", place);
            p->url->protocol = place;
            place = mark + 3;
        }
        if (strstr(place, "//")) return MALFORMED("%s", "it has a doubled slash");
        has_host = mark || (place[0] != '/' && (strpbrk(place, "./:") || strcmp(place, "localhost") == 0));
    }
    if (has_host) {
        char *slash = strchr(place, '/');
        if (slash) *slash = '\0';
        WBI_TRY(read_host(p, place));
        if (!slash) return WB_OK;
        place = slash + 1;
    }
    if (*place) p->url->level = place;
    return WB_OK;
}

static char *append(char *at, const char *mark, const char *text) {
    if (!*text) return at;
    for (; *mark; mark++) *at++ = *mark;
    for (; *text; text++) *at++ = *text;
    return at;
}

static wb_status write_text(const parser *p) {
    wb_url *url = p->url;
    size_t size =
        strlen(url->protocol) + strlen(url->host) + strlen(url->level) + strlen(url->portal) + sizeof "://:65535/#";
    for (uint32_t i = 0; i < url->option_count; i++)
        size += strlen(url->options[i].key) + strlen(url->options[i].value) + 2;
    char *text = wbi_arena_alloc(p->arena, p->allocator, size);
    if (!text) return WB_ERROR_MEMORY;
    char port[16] = "";
    if (url->port) snprintf(port, sizeof port, "%u", url->port);
    char *at = append(text, "", url->protocol);
    at = append(at, *url->protocol ? "://" : "", url->host);
    at = append(at, ":", port);
    // A bare name would read as a level.
    bool is_bare = !*url->protocol && !url->port && !strpbrk(url->host, ".:");
    if (*url->host && (*url->level || is_bare)) *at++ = '/';
    at = append(at, "", url->level);
    for (uint32_t i = 0; i < url->option_count; i++)
        at = append(append(at, "?", url->options[i].key), "=", url->options[i].value);
    at = append(at, "#", url->portal);
    *at = '\0';
    url->text = text;
    return at - text <= WB_MAX_URL ? WB_OK : MALFORMED("%s", "with what it inherits it is over WB_MAX_URL");
}

// A host and a level that came from different URLs must still make one that reads as they do.
static wb_status join_host_and_level(const parser *p, const wbi_url_request *request) {
    wb_url *url = p->url;
    if (!*url->host) return write_text(p);
    url->level += *url->level == '/';
    if (*url->level == '/' || strstr(url->level, "//"))
        return MALFORMED("the level '%.200s' has a doubled slash after the host '%.200s'", url->level, url->host);
    WBI_TRY(write_text(p));
    const char *place = copy_part(p, url->text, strcspn(url->text, "?#"));
    if (!place) return WB_ERROR_MEMORY;
    if (!request->is_level(request->user, place)) return WB_OK;
    return MALFORMED("it leads to a host, but '%.400s' is also the name of a level here", place);
}

static wb_status check_characters(const parser *p) {
    size_t length = strlen(p->text);
    if (length > WB_MAX_URL) return MALFORMED("its %zu bytes are over WB_MAX_URL", length);
    if (wbi_utf8_prefix(p->text, length) != length) return MALFORMED("%s", "it is not UTF-8");
    for (size_t at = 0; at < length; at++) {
        if ((uint8_t)p->text[at] < 0x20 || p->text[at] == 0x7F) return MALFORMED("byte %zu is a control character", at);
    }
    return WB_OK;
}

wb_status wbi_url_resolve(const wbi_url_request *request, wbi_arena *arena, const wb_allocator *allocator,
                          wb_url *url) {
    parser p = {request->text, arena, allocator, url, NULL};
    WBI_TRY(check_characters(&p));
    WBI_TRY(inherit(&p, request));
    char mark = '\0';
    for (const char *at = p.text;; mark = *at++) {
        size_t length = strcspn(at, "?#");
        char *part = copy_part(&p, at, length);
        if (!part) return WB_ERROR_MEMORY;
        if (mark == '\0') WBI_TRY(read_place(&p, request, part));
        if (mark == '?') WBI_TRY(read_option(&p, part));
        if (mark == '#') url->portal = part;
        at += length;
        if (!*at) break;
    }
    if (!*url->level && !*url->host) {
        if (!request->default_level) {
            return wbi_fail(WB_ERROR_ARGUMENT, "the URL '%.400s' names no level, and the app has no default level",
                            p.text);
        }
        url->level = request->default_level;
        WBI_TRY(keep(&p, &url->level));
    }
    return join_host_and_level(&p, request);
}
