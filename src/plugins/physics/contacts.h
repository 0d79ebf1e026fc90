// The contacts of one step: found anew, matched with those that the last step left, and solved by Chipmunk.
#ifndef WBI_PHYSICS_CONTACTS_H
#define WBI_PHYSICS_CONTACTS_H

#include "plugins/physics/joints.h"

typedef struct wbi_arbiter {
    cpArbiter base;
    struct cpContact points[2];
    uint32_t memory;
    // Where only one of the two is dynamic: that one, the other's shape, and the way from there to it.
    const wbi_collider *mover;
    const cpShape *ground;
    cpVect away;
    uint32_t earlier; // The mover's previous such arbiter, counted from 1.
} wbi_arbiter;

typedef struct wbi_contacts {
    wbi_pairs pairs, shuffled;
    WBI_ARRAY(uint32_t) tallies;
    WBI_ARRAY(wbi_contact_memory) memories; // Of every pair that touches, in slot order.
    WBI_ARRAY(wbi_contact_memory) resorted;
    WBI_ARRAY(wbi_arbiter) arbiters; // Of those that push.
    WBI_ARRAY(uint32_t) begun;       // Indexes of memories.
    WBI_ARRAY(wbi_contact) events;   // What ended, then what began.
} wbi_contacts;

// Finds the contacts. The scene's bodies must be ready to solve.
wb_status wbi_contacts_gather(wbi_contacts *contacts, wbi_scene *scene, const wbi_joints *joints, wb_list former,
                              double slop, double delta);

// The stages of the solver, in order. The last completes the memories and the events.
void wbi_contacts_prepare(wbi_contacts *contacts, double slop, double delta);
void wbi_contacts_warm(wbi_contacts *contacts);
void wbi_contacts_solve(wbi_contacts *contacts);
void wbi_contacts_remember(wbi_contacts *contacts, double delta);

// The same contact, seen from its other shape.
wbi_contact wbi_contact_reverse(const wbi_contact *contact);

void wbi_contacts_free(wbi_contacts *contacts, const wb_allocator *allocator);

#endif
