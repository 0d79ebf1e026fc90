// A source's XML as a tree, and its numbers read the same way in every locale. A NULL element is an absent one.
#ifndef WBI_PARTICLES_XML_H
#define WBI_PARTICLES_XML_H

#include "plugins/particles/source.h"

typedef struct wbi_xml {
    const char *name;
    const char *text;        // Without the space around it.
    const char **attributes; // Name, value and so on, then NULL.
    struct wbi_xml *parent, *first, *next;
    uint32_t line;
    int32_t mark; // The reader's own; starts as 0.
} wbi_xml;

// Parses the source's text into its scratch memory. NULL on failure, or if the root is not named `root`.
wbi_xml *wbi_xml_parse(wbi_source *source, const char *root);

// Follows names separated by '/'. The empty path gives `element`.
const wbi_xml *wbi_xml_find(const wbi_xml *element, const char *path);

// The value, or NULL.
const char *wbi_xml_attribute(const wbi_xml *element, const char *name);

// Whether `name` is one of the space-separated `names`.
bool wbi_xml_among(const char *name, const char *names);

// Reads a decimal number and the space around it, and moves `*text` past them.
bool wbi_xml_number(const char **text, double *number);

// Reads true, false, 1 or 0, in any case.
bool wbi_xml_truth(const char *text, bool *truth);

// Larger numbers than this are refused: their squares would not fit a float.
#define WBI_XML_LARGEST 1e15

#endif
