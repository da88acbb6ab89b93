/* The systems of coordinates that a caller may choose. */
#ifndef KL_GROUP_SYSTEMS_H
#define KL_GROUP_SYSTEMS_H

#include "group/affine_coordinates.h"
#ifdef KL_PRIME
#include "prime/jacobian.h"
#else
#include "group/lambda.h"
#include "group/lopez_dahab.h"
#endif

static const coordinates *const coordinate_systems[] = {
    [KL_AFFINE] = &affine_coordinates,
#ifdef KL_PRIME
    [KL_JACOBIAN] = &jacobian_coordinates,
#else
    [KL_LOPEZ_DAHAB] = &lopez_dahab_coordinates,
    [KL_LAMBDA] = &lambda_coordinates,
#endif
};

#endif
