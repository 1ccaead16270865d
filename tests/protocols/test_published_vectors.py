"""Published vectors for encodings, hashing and Ethereum's precompiles, through the generated C."""

import hashlib

import pytest

from support.libraries import load
from support.marks import exhaustive
from support.protocols import (
    HOST,
    curve_named,
    decode,
    each_group,
    encode,
    expanded,
    hashed,
    library,
    multiple,
    plain_bytes,
)
from support.vectors import element, hash_suites, point, vector_path, vectors

EIP_ERRORS = {
    "length": "ERROR_LENGTH",
    "top bytes": "ERROR_ENCODING",
    "encoding": "ERROR_RANGE",
    "not on curve": "ERROR_CURVE",
    "subgroup": "ERROR_SUBGROUP",
}


class RejectedError(Exception):
    pass


class Precompiles:
    """Each takes and returns the bytes of a call, or raises the library's status."""

    def __init__(self, name, standard):
        self.api, self.standard = library(name), standard

    def size(self, group):
        return self.api.constant(f"{group}_{self.standard}_BYTES")

    def read(self, group, data, function="from"):
        status, value = decode(self.api, group, f"{function}_{self.standard}", data)
        if status:
            raise RejectedError(status)
        return value

    def write(self, group, value):
        return encode(self.api, group, f"to_{self.standard}", value)

    def split(self, data, first, second):
        if len(data) % (first + second) or not (data or self.standard == "eip196"):
            raise RejectedError(self.api.constant("ERROR_LENGTH"))
        starts = range(0, len(data), first + second)
        return [(data[at : at + first], data[at + first : at + first + second]) for at in starts]

    def add(self, group, data):
        out = bytearray(b"\xee" * self.size(group))
        if status := self.api.call(f"{group}_add_eip2537", out, data, len(data)):
            assert set(out) == {0xFF}
            raise RejectedError(status)
        return out

    def mul(self, group, data):
        value = self.read(group, data[:-32])
        return self.write(group, self.api.make(group, f"{group}_mul", value, data[-32:]))

    def msm(self, group, data):
        terms = self.split(data, self.size(group), 32)
        points, scalars = b"".join(self.read(group, p) for p, _ in terms), b"".join(s for _, s in terms)
        return self.write(group, self.api.make(group, f"{group}_msm_vartime", points, scalars, len(terms)))

    def map(self, group, data):
        return self.write(group, self.read(group, data, "map"))

    def pairing(self, _, data):
        pairs = [
            (self.read("g1", p), self.read("g2", q))
            for p, q in self.split(data, *map(self.size, ("g1", "g2")))
        ]
        p, q = (b"".join(pair[at] for pair in pairs) for at in (0, 1))
        return int(self.api.call("pairing_check", p, q, len(pairs)) == 0).to_bytes(32, "big")


def test_eip_2537():
    precompiles, paths = Precompiles("bls12-381", "eip2537"), sorted(vector_path("eip2537").glob("*.json"))
    assert len(paths) == 18
    for path in paths:
        operation = path.name.removeprefix("fail-").split("_")[0].replace("multiexp", "msm")
        run, group = getattr(precompiles, operation), "g2" if "G2" in path.name else "g1"
        for case in vectors(f"eip2537/{path.name}"):
            data = bytes.fromhex(case["Input"])
            if "Expected" in case:
                assert run(group, data).hex() == case["Expected"], case["Name"]
                continue
            (error,) = (code for words, code in EIP_ERRORS.items() if words in case["ExpectedError"])
            with pytest.raises(RejectedError) as caught:
                run(group, data)
            assert caught.value.args == (precompiles.api.constant(error),), case["Name"]


@pytest.mark.matrix
def test_eip_196_and_197():
    precompiles = Precompiles("alt-bn128", "eip196")

    def add(data):
        p, q = (precompiles.read("g1", data.ljust(128, b"\0")[at : at + 64]) for at in (0, 64))
        return precompiles.write("g1", precompiles.api.make("g1", "g1_add", p, q))

    for name, run in (
        ("Add", add),
        ("ScalarMul", lambda data: precompiles.mul("g1", data.ljust(96, b"\0")[:96])),
        ("Pairing", lambda data: precompiles.pairing(None, data)),
    ):
        for case in vectors(f"eip196_197/bn256{name}.json"):
            assert run(bytes.fromhex(case["Input"])).hex() == case["Expected"], case["Name"]


@pytest.mark.parametrize("wanted", ["bls12-381", pytest.param("alt-bn128", marks=pytest.mark.matrix)])
def test_hash_suites(wanted):
    for name, group, count, suite in hash_suites():
        for case in suite["vectors"] if name == wanted else ():
            api, function = library(name), "hash" if count == 2 else "hash_nonuniform"
            value = hashed(api, group, case["msg"].encode(), suite["dst"].encode(), function)
            assert api.encode(group, value) == plain_bytes(curve_named(name), group, point(case["P"]))


def test_ethereums_hashes_to_g2():
    api, tag = library("bls12-381"), b"QUUX-V01-CS02-with-BLS12381G2_XMD:SHA-256_SSWU_RO_"
    for case in vectors("bls_sig_eth/hash_to_G2.json"):
        expected = plain_bytes(
            curve_named("bls12-381"), "g2", tuple(element(case["output"][c]) for c in "xy")
        )
        assert api.encode("g2", hashed(api, "g2", case["input"]["msg"].encode(), tag)) == expected


@pytest.mark.parametrize("tag_length", [38, 256])
def test_expanders(tag_length):
    suite = vectors(f"rfc9380/expand_message_xmd_SHA256_{tag_length}.json")
    for case in suite["tests"]:
        arguments = case["msg"].encode(), suite["DST"].encode(), int(case["len_in_bytes"], 16)
        assert expanded(library("bls12-381"), *arguments).hex() == case["uniform_bytes"]


@each_group
def test_zcash_serialisation(group):
    api = library("bls12-381")
    for case in vectors(f"zcash_serialization/deserialization_{group.upper()}.json"):
        assert (decode(api, group, "decompress", bytes.fromhex(case["input"]))[0] == 0) == case["valid"], (
            case["name"]
        )
    generator = api.generator(group)
    published = vectors("ietf_pairing/compressed_generators.json")["BLS12_381"][group.upper()]
    assert encode(api, group, "compress", generator).hex() == published
    for kind, encoder, decoder in (
        ("compressed", "compress", "decompress"),
        ("uncompressed", "to_zcash", "from_zcash"),
    ):
        data = vector_path(f"zcash_serialization/{group}_{kind}_valid_test_vectors.dat").read_bytes()
        value, size = multiple(api, group, 0), len(data) // 1000
        for at in range(0, len(data), size):
            status, decoded = decode(api, group, decoder, data[at : at + size])
            assert (status, api.encode(group, decoded)) == (0, api.encode(group, value))
            assert encode(api, group, encoder, value) == data[at : at + size]
            value = api.make(group, f"{group}_add", value, generator)


@pytest.mark.matrix
@exhaustive
@each_group
def test_the_compressed_generators_of_bls48_581(group):
    published = vectors("ietf_pairing/compressed_generators.json")["BLS48_581"][group.upper()]
    api = library("bls48-581")
    assert encode(api, group, "compress", api.generator(group)).hex() == published


@pytest.mark.matrix
def test_sm9():
    data, api, r = vectors("sm9/sm9.json"), load("sm9", HOST, final_exp="exact"), curve_named("sm9").r

    def read(group, words):
        status, value = decode(api, group, "from_sm9", bytes.fromhex("04" * (group != "gt") + "".join(words)))
        assert status == 0
        return value

    def write(value):
        out = bytearray(api.constant("GT_BYTES"))
        api.call("gt_to_sm9", out, value)
        return bytes(out)

    def power(value, n):
        return api.make("gt", "gt_exp", value, api.scalar(n))

    assert [api.encode(g, read(g, data[key])) for g, key in (("g1", "P1"), ("g2", "P2"))] == [
        api.encode(g, api.generator(g)) for g in ("g1", "g2")
    ]
    for case in data["pairings"]:
        value = power(
            api.make("gt", "pairing", read("g1", case["P"]), read("g2", case["Q"])), int(case["exponent"], 16)
        )
        published, decoded = bytes.fromhex("".join(case["e"])), api.new("gt")
        assert write(value) == published
        assert api.call("gt_from_sm9", decoded, published, len(published)) == 0
        assert write(bytes(decoded)) == published
        assert api.call("gt_from_sm9", decoded, published[::-1], len(published)) < 0
    signature = data["signature"]
    key, h = read("g2", signature["Ppub_s"]), int(signature["h"], 16)
    identity = api.make("g2", "g2_add", multiple(api, "g2", int(signature["H1"], 16)), key)
    p = read("g1", [signature["S"][2:]]) + multiple(api, "g1", h)
    hashed_input = (
        b"\2" + signature["message"].encode() + write(api.make("gt", "pairing_product", p, identity + key, 2))
    )
    stream = b"".join(hashlib.new("sm3", hashed_input + n.to_bytes(4, "big")).digest() for n in (1, 2))
    assert int.from_bytes(stream[:40], "big") % (r - 1) + 1 == h
