"""The BBS draft's fixtures, with a verifier whose hashing and group operations are all the library's."""

from functools import cache

from support.protocols import decode, encode, expanded, hashed, library
from support.vectors import vector_path, vectors

SUITE = b"BBS_BLS12381G1_XMD:SHA-256_SSWU_RO_H2G_HM2S_"
unhex = bytes.fromhex


def api():
    return library("bls12-381")


def number(n):
    return n.to_bytes(8, "big")


def hash_to_scalar(message, tag=SUITE + b"H2S_"):
    out = bytearray(32)
    api().call("scalar_reduce", out, expanded(api(), message, tag, 48), 48)
    return bytes(out)


def message_scalar(text):
    return hash_to_scalar(unhex(text), SUITE + b"MAP_MSG_TO_SCALAR_AS_HASH_")


@cache
def generators(count, seed=b"MESSAGE_GENERATOR_SEED"):
    tag, found = SUITE + b"SIG_GENERATOR_SEED_", []
    state = expanded(api(), SUITE + seed, tag, 48)
    for i in range(1, count + 1):
        state = expanded(api(), state + number(i), tag, 48)
        found.append(hashed(api(), "g1", state, SUITE + b"SIG_GENERATOR_DST_"))
    return found


def compressed(*points):
    return b"".join(encode(api(), "g1", "compress", p) for p in points)


def read(group, data):
    status, value = decode(api(), group, "decompress", data)
    assert status == 0
    return value


def combination(*terms):
    points, scalars = (b"".join(column) for column in zip(*terms, strict=True))
    return api().make("g1", "g1_msm_vartime", points, scalars, len(terms))


def commitment(key, header, count, messages):
    """The domain, and the point that binds it to these messages, given by index, of `count` in all."""
    first, *rest = generators(count + 1)
    domain = hash_to_scalar(
        key + number(count) + compressed(first, *rest) + SUITE + number(len(header)) + header
    )
    base = generators(1, b"BP_MESSAGE_GENERATOR_SEED")[0], api().scalar(1)
    return domain, combination(base, (first, domain), *((rest[i], m) for i, m in messages))


def pairs_equally(p, key, other):
    q = read("g2", key) + api().make("g2", "g2_neg", api().generator("g2"))
    return api().call("pairing_check", p + other, q, 2) == 0


def signature_holds(case):
    key, signature = unhex(case["signerKeyPair"]["publicKey"]), unhex(case["signature"])
    messages = list(enumerate(map(message_scalar, case["messages"])))
    _, b = commitment(key, unhex(case["header"]), len(messages), messages)
    a = read("g1", signature[:48])
    return pairs_equally(
        a, key, combination((b, api().scalar(1)), (api().make("g1", "g1_neg", a), signature[48:]))
    )


def proof_holds(case):
    key, proof, shown = unhex(case["signerPublicKey"]), unhex(case["proof"]), case["disclosedIndexes"]
    a, b, d = (read("g1", proof[at : at + 48]) for at in (0, 48, 96))
    e, r1, r3, *hidden, challenge = (proof[at : at + 32] for at in range(144, len(proof), 32))
    count, messages = len(shown) + len(hidden), [(i, message_scalar(case["messages"][i])) for i in shown]
    if max(shown) >= count:
        return False
    domain, known = commitment(key, unhex(case["header"]), count, messages)
    unknown = [g for i, g in enumerate(generators(count + 1)[1:]) if i not in shown]
    t1 = combination((b, challenge), (a, e), (d, r1))
    t2 = combination((known, challenge), (d, r3), *zip(unknown, hidden, strict=False))
    header = unhex(case["presentationHeader"])
    transcript = (
        number(len(shown)) + b"".join(number(i) + m for i, m in messages) + compressed(a, b, d, t1, t2)
    )
    return hash_to_scalar(transcript + domain + number(len(header)) + header) == challenge and pairs_equally(
        a, key, b
    )


def test_scalars_keys_and_generators():
    case = vectors("bbs_sha256/h2s.json")
    assert hash_to_scalar(unhex(case["message"]), unhex(case["dst"])).hex() == case["scalar"]
    for case in vectors("bbs_sha256/MapMessageToScalarAsHash.json")["cases"]:
        assert message_scalar(case["message"]).hex() == case["scalar"]
    case = vectors("bbs_sha256/keypair.json")
    info = unhex(case["keyInfo"])
    secret = hash_to_scalar(
        unhex(case["keyMaterial"]) + len(info).to_bytes(2, "big") + info, unhex(case["keyDst"])
    )
    key = encode(api(), "g2", "compress", api().make("g2", "g2_mul_generator", secret))
    assert {"secretKey": secret.hex(), "publicKey": key.hex()} == case["keyPair"]
    case = vectors("bbs_sha256/generators.json")
    assert compressed(*generators(11)).hex() == case["Q1"] + "".join(case["MsgGenerators"])


def test_signatures_and_proofs():
    for folder, holds, count in (("signature", signature_holds, 10), ("proof", proof_holds, 15)):
        paths = sorted(vector_path(f"bbs_sha256/{folder}").glob("*.json"))
        assert len(paths) == count
        for case in map(vectors, paths):
            assert holds(case) == case["result"]["valid"], case["caseName"]
