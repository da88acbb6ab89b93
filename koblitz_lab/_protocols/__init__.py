"""Key files, ECDH and ECDSA. Only their products are constant-time: not for production secrets."""
