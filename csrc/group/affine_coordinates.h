/* Affine points as a system of coordinates: z is 1, or 0 at infinity. */

#include "group/coordinates.h"

static void unit_z_to_affine(UNUSED const kl_curve *c, affine *r, const projective *p) {
    fe_copy(r->x, p->x);
    fe_copy(r->y, p->y);
    r->finite = !projective_is_infinite(p);
}

static void unit_z_add_entry(const kl_curve *c, projective *p, const affine *q, bool negative) {
    affine sum, addend;
    unit_z_to_affine(c, &sum, p);
    affine_negate_if(c, &addend, q, negative);
    affine_add(c, &sum, &sum, &addend);
    projective_from_affine(p, &sum);
}

static void unit_z_add(const kl_curve *c, projective *p, const projective *q, bool negative) {
    affine addend;
    unit_z_to_affine(c, &addend, q);
    unit_z_add_entry(c, p, &addend, negative);
}

static void unit_z_twice(const kl_curve *c, projective *p) {
    unit_z_add(c, p, p, false);
}

static void unit_z_frobenius(const kl_curve *c, projective *p, int times) {
    affine image;
    unit_z_to_affine(c, &image, p);
    while (image.finite && times-- > 0)
        affine_frobenius(c, &image, &image);
    projective_from_affine(p, &image);
}

static const coordinates affine_coordinates = {
    .add_entry = unit_z_add_entry,
    .add = unit_z_add,
    .twice = unit_z_twice,
    .frobenius = unit_z_frobenius,
    .to_affine = unit_z_to_affine,
};
