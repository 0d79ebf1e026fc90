// Builds the tree with expat. Entities are refused, and size and depth are limited.
#include "plugins/particles/xml.h"

#include "base/text.h"

#include <expat.h>

enum { MAX_DEPTH = 128, MAX_ELEMENTS = 2000000 };

typedef struct builder {
    wbi_source *source;
    XML_Parser parser;
    wbi_xml *root, *open, *closed; // `closed` is the last finished child of `open`.
    WBI_ARRAY(char) text;
    uint32_t depth, elements, skipped_lines;
} builder;

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static uint32_t line_of(const builder *self) {
    return (uint32_t)XML_GetCurrentLineNumber(self->parser) + self->skipped_lines;
}

static bool stop_if_failed(builder *self) {
    if (!wbi_source_ok(self->source)) XML_StopParser(self->parser, XML_FALSE);
    return !wbi_source_ok(self->source);
}

static const char *keep(builder *self, const char *text, size_t length, const char *padding) {
    while (length > 0 && strchr(padding, text[length - 1])) length--;
    for (; length > 0 && strchr(padding, *text); length--) text++;
    char *copy = length ? wbi_source_scratch(self->source, length + 1) : NULL;
    if (copy) memcpy(copy, text, length);
    return copy ? copy : "";
}

static void XMLCALL open_element(void *user, const char *name, const char **attributes) {
    builder *self = user;
    if (++self->depth > MAX_DEPTH) {
        wbi_source_fail(self->source, line_of(self), "elements nest more than %d deep", MAX_DEPTH);
    } else if (++self->elements > MAX_ELEMENTS) {
        wbi_source_fail(self->source, line_of(self), "there are more than %d elements", MAX_ELEMENTS);
    }
    size_t count = 0;
    while (attributes[count]) count++;
    wbi_xml *element = wbi_source_scratch(self->source, sizeof *element + (count + 1) * sizeof(char *));
    if (stop_if_failed(self)) return;
    *element = (wbi_xml){
        keep(self, name, strlen(name), ""), "", (const char **)(element + 1), self->open, NULL, NULL, line_of(self), 0};
    for (size_t i = 0; i < count; i++) element->attributes[i] = keep(self, attributes[i], strlen(attributes[i]), " ");
    *(self->closed ? &self->closed->next : self->open ? &self->open->first : &self->root) = element;
    self->open = element;
    self->closed = NULL;
    self->text.count = 0;
}

static void XMLCALL close_element(void *user, const char *name) {
    builder *self = user;
    (void)name;
    if (stop_if_failed(self)) return;
    self->open->text = keep(self, self->text.items, self->text.count, " \t\r\n");
    self->text.count = 0;
    self->closed = self->open;
    self->open = self->open->parent;
    self->depth--;
}

static void XMLCALL add_text(void *user, const char *text, int length) {
    builder *self = user;
    if (length == 0) return;
    wbi_source_check(self->source, wbi_array_expect(self->source->allocator, &self->text, length));
    if (stop_if_failed(self)) return;
    memcpy(self->text.items + self->text.count, text, (size_t)length);
    self->text.count += (uint32_t)length;
}

static void XMLCALL check_doctype(void *user, const char *name, const char *system, const char *public_id, int subset) {
    builder *self = user;
    (void)name;
    if (system || public_id || subset) {
        wbi_source_fail(self->source, line_of(self), "a DOCTYPE that can declare an entity is refused: remove it");
    }
    stop_if_failed(self);
}

// Editors convert a file and leave its declaration as it was, so the bytes decide. NULL leaves it to the declaration.
static const char *encoding_of(const char *text, size_t size) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (size >= 2 && ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1]))) return "UTF-16LE";
    if (size >= 2 && ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1]))) return "UTF-16BE";
    return wbi_utf8_prefix(text, size) == size ? "UTF-8" : NULL;
}

static void run_parser(builder *self) {
    wbi_source *source = self->source;
    const char *text = source->text, *end = text + source->size;
    const char *encoding = encoding_of(text, source->size);
    // XML allows nothing before its declaration, and pasted text often has a blank line there.
    if (!encoding || strcmp(encoding, "UTF-8") == 0) {
        while (end - text >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
        for (; text < end && is_space(*text); text++) self->skipped_lines += *text == '\n';
    }
    self->parser = XML_ParserCreate(encoding);
    if (!self->parser) {
        wbi_source_check(source, wbi_fail(WB_ERROR_MEMORY, "out of memory for the XML parser"));
        return;
    }
    XML_SetUserData(self->parser, self);
    XML_SetElementHandler(self->parser, open_element, close_element);
    XML_SetCharacterDataHandler(self->parser, add_text);
    XML_SetStartDoctypeDeclHandler(self->parser, check_doctype);
    if (XML_Parse(self->parser, text, (int)(end - text), XML_TRUE) != XML_STATUS_OK) {
        wbi_source_fail(source, line_of(self), "broken XML: %s%s", XML_ErrorString(XML_GetErrorCode(self->parser)),
                        encoding ? "" : "; the file is not UTF-8 text, so save it as that");
    }
    XML_ParserFree(self->parser);
}

wbi_xml *wbi_xml_parse(wbi_source *source, const char *root) {
    builder self = {.source = source};
    run_parser(&self);
    wbi_array_free(source->allocator, &self.text);
    if (!wbi_source_ok(source) || !self.root) return NULL;
    source->line = self.root->line;
    if (strcmp(self.root->name, root) == 0) return self.root;
    wbi_source_fail(source, source->line, "the root element is <%s>, and must be <%s>", self.root->name, root);
    return NULL;
}

const wbi_xml *wbi_xml_find(const wbi_xml *element, const char *path) {
    while (element && *path) {
        size_t length = strcspn(path, "/");
        element = element->first;
        while (element && (strncmp(element->name, path, length) != 0 || element->name[length])) element = element->next;
        path += length + (path[length] == '/');
    }
    return element;
}

const char *wbi_xml_attribute(const wbi_xml *element, const char *name) {
    for (const char **at = element ? element->attributes : NULL; at && *at; at += 2) {
        if (strcmp(*at, name) == 0) return at[1];
    }
    return NULL;
}

bool wbi_xml_among(const char *name, const char *names) {
    while (*names) {
        size_t length = strcspn(names, " ");
        if (strncmp(name, names, length) == 0 && !name[length]) return true;
        names += length + (names[length] == ' ');
    }
    return false;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static int read_sign(const char **at) {
    int sign = **at == '-' ? -1 : 1;
    *at += **at == '-' || **at == '+';
    return sign;
}

bool wbi_xml_number(const char **text, double *number) {
    const char *at = *text;
    while (is_space(*at)) at++;
    int sign = read_sign(&at), exponent = 0;
    uint64_t digits = 0;
    bool any = false, fraction = false;
    for (; is_digit(*at) || (*at == '.' && !fraction); at++) {
        if (*at == '.') {
            fraction = true;
            continue;
        }
        any = true;
        bool fits = digits < UINT64_MAX / 10 - 1;
        if (fits) digits = digits * 10 + (uint64_t)(*at - '0');
        exponent += !fits - fraction;
    }
    if (!any) return false;
    if (*at == 'e' || *at == 'E') {
        at++;
        int direction = read_sign(&at), power = 0;
        if (!is_digit(*at)) return false;
        for (; is_digit(*at); at++) power = WBI_MIN(power * 10 + (*at - '0'), 9999);
        exponent += direction * power;
    }
    double scale = 1;
    for (int i = 0; i < WBI_MIN(WBI_MAX(exponent, -exponent), 280); i++) scale *= 10;
    *number = sign * (exponent < 0 ? (double)digits / scale : (double)digits * scale);
    while (is_space(*at)) at++;
    *text = at;
    return fabs(*number) <= WBI_XML_LARGEST;
}

bool wbi_xml_truth(const char *text, bool *truth) {
    *truth = wbi_names_match("true", text, strlen(text)) || strcmp(text, "1") == 0;
    return *truth || wbi_names_match("false", text, strlen(text)) || strcmp(text, "0") == 0;
}
