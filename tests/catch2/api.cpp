// The promises of the C API. Expected values arrive in hexadecimal through the environment, from the
// textbook reference: PRIME, ORDER, SCALAR, and for each group its generator and that times SCALAR.
#include "binding.hpp"

#include <catch2/catch.hpp>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

namespace
{

using Bytes = std::vector<uint8_t>;

Bytes expected(const std::string &name)
{
    const char *variable = std::getenv(name.c_str());
    const std::string hex = variable ? variable : "";
    REQUIRE_FALSE(hex.empty());
    Bytes bytes;
    for (size_t at = 0; at < hex.size(); at += 2) {
        bytes.push_back(static_cast<uint8_t>(std::stoul(hex.substr(at, 2), nullptr, 16)));
    }
    return bytes;
}

Bytes small_scalar(uint8_t value)
{
    Bytes scalar(library.scalar_size);
    scalar.back() = value;
    return scalar;
}

// An element of a group, written additively. The heap gives its storage the alignment of any type.
struct Value {
    const Group *group;
    Bytes storage;

    explicit Value(const Group &of) : group(&of), storage(of.value_size, 0xee) {}

    void *raw()
    {
        return storage.data();
    }

    Bytes bytes() const
    {
        Bytes out(group->encoded_size);
        group->to_bytes(out.data(), storage.data());
        return out;
    }

    Value operator+(const Value &other) const
    {
        Value out(*group);
        group->combine(out.raw(), storage.data(), other.storage.data());
        return out;
    }

    Value operator*(const Bytes &scalar) const
    {
        Value out(*group);
        group->scale(out.raw(), storage.data(), scalar.data());
        return out;
    }

    Value operator-() const
    {
        Value out(*this);
        group->negate(out.raw(), out.raw());
        return out;
    }
};

Value generator(const Group &group)
{
    Value out(group);
    group.generator(out.raw());
    return out;
}

Value pair(Value p, Value q)
{
    Value out(library.gt);
    library.pairing(out.raw(), p.raw(), q.raw());
    return out;
}

Bytes identity(const Group &group)
{
    Bytes bytes(group.encoded_size);
    bytes[expected("PRIME").size() - 1] = &group == &library.gt;
    return bytes;
}

int decode(Value &out, const Bytes &bytes)
{
    return out.group->from_bytes(out.raw(), bytes.data(), bytes.size());
}

int check(const std::vector<std::pair<Value, Value>> &pairs)
{
    Bytes p, q;
    for (const auto &each : pairs) {
        p.insert(p.end(), each.first.storage.begin(), each.first.storage.end());
        q.insert(q.end(), each.second.storage.begin(), each.second.storage.end());
    }
    return library.pairing_check(p.data(), q.data(), pairs.size());
}

} // namespace

TEST_CASE("the self-test passes")
{
    CHECK(library.self_test() == 0);
}

TEST_CASE("each group keeps its promises")
{
    const Group &group = *GENERATE(&library.g1, &library.g2, &library.gt);
    const std::string name = group.name;
    INFO(name);
    Value g = generator(group), out(group);

    SECTION("the generator and its multiple are the reference's")
    {
        CHECK(g.bytes() == expected(name + "_generator"));
        CHECK((g * expected("SCALAR")).bytes() == expected(name + "_multiple"));
    }
    SECTION("scalars may be zero, the order, or more")
    {
        CHECK((g * small_scalar(0)).bytes() == identity(group));
        CHECK((g * expected("ORDER")).bytes() == identity(group));
        CHECK((g * Bytes(library.scalar_size, 0xff)).bytes() == (g * expected("ALL_ONES_REDUCED")).bytes());
    }
    SECTION("the group law has no exceptional case")
    {
        REQUIRE(decode(out, identity(group)) == 0);
        CHECK((g + g + g).bytes() == (g * small_scalar(3)).bytes());
        CHECK((g + out).bytes() == g.bytes());
        CHECK((out + g).bytes() == g.bytes());
        CHECK((out + out).bytes() == identity(group));
        if (group.negate) {
            CHECK((g + -g).bytes() == identity(group));
        }
    }
    SECTION("an output may alias an input")
    {
        out = g;
        group.combine(out.raw(), out.raw(), out.raw());
        group.combine(out.raw(), g.raw(), out.raw());
        group.combine(out.raw(), out.raw(), g.raw());
        group.scale(out.raw(), out.raw(), small_scalar(5).data());
        CHECK(out.bytes() == (g * small_scalar(20)).bytes());
    }
    SECTION("byte buffers may have any alignment")
    {
        for (size_t offset = 1; offset < 4; offset++) {
            Bytes buffer(offset + group.encoded_size);
            group.to_bytes(&buffer[offset], g.raw());
            REQUIRE(group.from_bytes(out.raw(), &buffer[offset], group.encoded_size) == 0);
            CHECK(out.bytes() == g.bytes());
        }
    }
    SECTION("a wrong length, an unreduced coefficient or a stranger to the group is rejected")
    {
        const Bytes good = g.bytes(), prime = expected("PRIME");
        Bytes longer = good, unreduced = identity(group), stranger = good;
        longer.push_back(0);
        std::copy(prime.rbegin(), prime.rend(), unreduced.rbegin());
        stranger.back() ^= 1;
        for (const Bytes &bad : {Bytes(), Bytes(good.begin(), good.end() - 1), longer, unreduced, stranger}) {
            CHECK(decode(out, bad) < 0);
        }
    }
}

TEST_CASE("the pairing is bilinear, and infinity pairs to one")
{
    const Value p = generator(library.g1), q = generator(library.g2);
    CHECK(pair(p * expected("SCALAR"), q).bytes() == expected("gt_multiple"));
    CHECK(pair(p, q * expected("SCALAR")).bytes() == expected("gt_multiple"));
    CHECK(pair(p + -p, q).bytes() == identity(library.gt));
    CHECK(pair(p, q + -q).bytes() == identity(library.gt));
}

TEST_CASE("pairing_check accepts exactly the products that are one")
{
    const Value p = generator(library.g1), q = generator(library.g2);
    CHECK(check({}) == 0);
    CHECK(check({{p, q}}) < 0);
    CHECK(check({{p + p, q}, {-p, q + q}}) == 0);
    CHECK(check({{p + p, q}, {-p, q}}) < 0);
    CHECK(check({{p + -p, q}, {p, q}, {p, q + -q}, {p, -q}}) == 0);
    CHECK(check({{p + -p, q}, {p, q}}) < 0);
}
