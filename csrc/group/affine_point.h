/* Affine points and their encoding, in any field. Include the field first. */

typedef struct {
    fe x, y;
    bool finite;
} affine;

INLINE size_t affine_row_bytes(const kl_curve *c) {
    return 1 + 2 * fe_byte_length(c);
}

/* The uncompressed SEC 1 encoding, or as many zeros at infinity. */
static void affine_to_row(const kl_curve *c, uint8_t *row, const affine *p) {
    if (!p->finite) {
        memset(row, 0, affine_row_bytes(c));
        return;
    }
    row[0] = 4;
    fe_to_big_endian(c, row + 1, p->x);
    fe_to_big_endian(c, row + 1 + fe_byte_length(c), p->y);
}
