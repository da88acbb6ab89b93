from itertools import product

import numpy as np
import pytest

import koblitz_lab as kl

K283 = kl.curve("K-283")


# RFC 6979, appendices A.1.2 and A.2.5. The first needs three candidates.
@pytest.mark.parametrize(
    ("name", "secret", "nonce"),
    [
        (
            "K-163",
            0x09A4D6792295A7F730FC3F2B49CBC0F62E862272F,
            0x23AF4074C90A02B3FE61D286D5C87F425E6BDD81B,
        ),
        (
            "P-256",
            0xC9AFA9D845BA75166B5C215767B1D6934E50C3DB36E89B127B8A622B120F6721,
            0xA6E3C57DD01ABE90086538398355DD4C3B17AA873382B0F24D6129493D8AAD60,
        ),
    ],
)
def test_the_nonce_is_that_of_rfc_6979(name, secret, nonce):
    curve = kl.curve(name)
    signature = kl.ecdsa_sign(secret, b"sample", curve)
    assert signature.r == int((nonce * curve.G).x) % curve.order
    assert kl.ecdsa_verify(secret * curve.G, b"sample", signature)


def test_on_a_small_curve_exactly_the_textbook_signatures_verify():
    curve = kl.koblitz_curve(7, 1)
    n, d = curve.order, 9
    e = 0xE3 >> 1  # the first 7 bits of SHA-256 of nothing
    rs = {k: int((k * curve.G).x) % n for k in range(1, n)}
    valid = {(r, (e + r * d) * pow(k, -1, n) % n) for k, r in rs.items()}
    for r, s in product(range(-1, n + 2), repeat=2):
        assert kl.ecdsa_verify(d * curve.G, b"", (r, s)) == ((r, s) in valid and r * s > 0)
    for secret, message in product(range(1, n), (b"a", b"b", b"c")):
        assert kl.ecdsa_verify(secret * curve.G, message, kl.ecdsa_sign(secret, message, curve))


def test_only_strict_der_verifies():
    signature = kl.ecdsa_sign(np.int64(7), b"m", "K-283")
    der, point = signature.to_der(), 7 * K283.G
    assert kl.ecdsa_verify(point, b"m", der)
    long_length = b"\x30\x81" + der[1:]
    padded = bytes([0x30, der[1] + 1, 2, der[3] + 1, 0]) + der[4:]
    third = bytes([0x30, der[1] + 3]) + der[2:] + b"\2\1\1"
    for other in (b"", der + b"\0", der[:-1], long_length, padded, third):
        assert not kl.ecdsa_verify(point, b"m", other)
    assert not kl.ecdsa_verify(point, b"m", (signature.r, signature.s + K283.order))


def test_a_shared_secret_keeps_its_leading_zeros():
    assert kl.ecdh(2, 5 * K283.G) == (10 * K283.G).to_bytes()[1:37]
    assert kl.ecdh(2, 5 * K283.G)[0] == 0


@pytest.mark.parametrize(
    "use",
    [
        kl.Key.from_point,
        lambda Q: kl.ecdh(5, Q),
        lambda Q: kl.ecdh(5, Q, cofactor=True),
        lambda Q: kl.ecdsa_verify(Q, b"", (1, 1)),
    ],
)
def test_every_use_of_a_public_key_checks_it(use, nist_koblitz):
    curve = nist_koblitz
    with pytest.raises(ValueError, match="infinity is not a public key"):
        use(curve.from_bytes(b"\0"))
    for small in [*curve.lift_x(0), *curve.lift_x(1)]:
        for point in (small, curve.G + small):
            with pytest.raises(ValueError, match="not in the subgroup"):
                use(point)


@pytest.mark.parametrize(
    "use",
    [
        lambda d: kl.Key.from_secret(d, K283),
        lambda d: kl.ecdh(d, K283.G),
        lambda d: kl.ecdsa_sign(d, b"", K283),
    ],
)
def test_every_use_of_a_secret_checks_it_without_showing_it(use):
    for secret in (0, -123456789, K283.order, K283.order + 123456789):
        with pytest.raises(ValueError, match=r"^the secret is out of range\D*1\D*283$"):
            use(secret)
    with pytest.raises(ValueError, match="on K-163, not on K-283"):
        use(kl.Key.from_secret(1, "K-163"))
    with pytest.raises(ValueError, match="needs a private key"):
        use(kl.Key.from_point(K283.G))


def test_text_is_no_message_and_md5_no_hash():
    with pytest.raises(TypeError, match="encode text first"):
        kl.ecdsa_sign(1, "text", K283)
    with pytest.raises(ValueError, match="unknown hash 'md5'"):
        kl.ecdsa_sign(1, b"", K283, hash="md5")
    with pytest.raises(TypeError, match="give the curve"):
        kl.ecdsa_sign(1, b"")
