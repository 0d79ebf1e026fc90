// Intrusive doubly linked lists. An object embeds a wbi_node, and WBI_CONTAINER finds the object again.
#ifndef WBI_BASE_CHAIN_H
#define WBI_BASE_CHAIN_H

#include "base/compiler.h"

typedef struct wbi_node {
    struct wbi_node *previous, *next;
} wbi_node;

// All zeros is an empty chain.
typedef struct wbi_chain {
    wbi_node *first, *last;
} wbi_chain;

// NULL `previous` inserts at the front.
WBI_INLINE void wbi_chain_insert(wbi_chain *chain, wbi_node *previous, wbi_node *node) {
    *node = (wbi_node){previous, previous ? previous->next : chain->first};
    *(node->previous ? &node->previous->next : &chain->first) = node;
    *(node->next ? &node->next->previous : &chain->last) = node;
}

WBI_INLINE void wbi_chain_append(wbi_chain *chain, wbi_node *node) {
    wbi_chain_insert(chain, chain->last, node);
}

WBI_INLINE void wbi_chain_remove(wbi_chain *chain, wbi_node *node) {
    *(chain->first == node ? &chain->first : &node->previous->next) = node->next;
    *(chain->last == node ? &chain->last : &node->next->previous) = node->previous;
}

#endif
