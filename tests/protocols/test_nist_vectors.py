import pytest
from vectors import cases

import koblitz_lab as kl

pytestmark = pytest.mark.parametrize(
    "curve", [kl.curve(name) for name in kl.curves() if name[1] == "-"], ids=str
)


def public_point(curve, case):
    return curve.point(int(case["Qx"], 16), int(case["Qy"], 16))


def test_key_pairs(curve):
    for case in cases("KeyPair.rsp", curve.name, first="d"):
        assert kl.Key.from_secret(int(case["d"], 16), curve).point == public_point(curve, case)


def test_public_key_validation(curve):
    for case in cases("PKV.rsp", curve.name, first="Qx"):
        if case["Result"].startswith("P"):
            assert kl.Key.from_point(public_point(curve, case)).curve is curve
            continue
        cause = "out of range" if "range" in case["Result"] else "not on the curve"
        with pytest.raises(ValueError, match=cause):
            kl.Key.from_point(public_point(curve, case))


def test_signature_verification(curve):
    found = cases("SigVer.rsp", curve.name, first="Msg")
    assert len(found) == 75
    for case in found:
        verdict = kl.ecdsa_verify(
            public_point(curve, case),
            bytes.fromhex(case["Msg"]),
            (int(case["R"], 16), int(case["S"], 16)),
            hash=case["section"].split(",")[1],
        )
        assert verdict is case["Result"].startswith("P")
