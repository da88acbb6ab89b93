/* The constant-time products of one binary engine. */

#include "constant_time/secrets.h"

#include "constant_time/binary/fixed.h"
#include "constant_time/binary/koblitz.h"
#include "constant_time/binary/ladder.h"

static bool multiply(const kl_multiplier *head, kl_point *r, const kl_point *point,
                     const uint8_t *k, size_t bits) {
    const general *self = (const general *)head;
    affine p;
    affine_load(head->curve, &p, point);
    if (self->windows && bits == head->bits && p.finite && affine_has_odd_order(head->curve, &p)) {
        koblitz_room *room = kl_scratch(sizeof *room);
        if (room)
            koblitz_product(self, r, &p, k, room);
        return room;
    }
    secret_ladder(&self->inverter, r, &p, k, bits);
    return true;
}

static kl_multiplier *general_new(const kl_curve *c, const kl_tau_windows *windows) {
    general *self = allocate(sizeof *self + inverter_room(c));
    if (!self)
        return NULL;
    *self = (general){.head = {multiply, c, DEGREE(c) + 1, 0}, .windows = windows};
    inverter_start(&self->inverter, c, self->matrices);
    return &self->head;
}

const struct kl_constant_time PASTE(KL_ENGINE, _constant_time) = {general_new, fixed_new, NULL};
