"""Lazy reduction: decides which sums stay at double length, and so where the reductions go."""

from collections.abc import Hashable
from math import inf

from pairsmith.optimise.mincut import source_side
from pairsmith.optimise.net import OUTPUT, Net, Terms, Vertex, common_factor, is_identity
from pairsmith.optimise.policy import Policy
from pairsmith.optimise.signs import absorb_negations


def place_reductions(net: Net, policy: Policy) -> None:
    net.flatten()
    absorb_negations(net)
    if policy.lazy:
        for x in _cheapest_wide_set(net, _separate_products(net), policy):
            net.vertices[x].wide = True
    _insert_reductions(net)
    net.flatten()


def _separate_products(net: Net) -> dict[int, None]:
    """The vertices that could be wide. The products in a sum are first parted from what could follow their
    reduction: narrow terms, and a common factor."""
    capable: dict[int, None] = {}
    for x in net.order():
        vertex = net.vertices[x]
        keys = [key for key in vertex.terms if key[1] in capable]
        mixed = len(keys) < len(vertex.terms)
        if len({y for _, y in keys}) > 1 and (mixed or _has_common_factor(vertex.terms)):
            capable[net.extract(x, keys)] = None
        if vertex.kind == "product" or (keys and not mixed):
            capable[x] = None
    return capable


def _has_common_factor(terms: Terms) -> bool:
    (direction, *others) = {direction for direction, _ in terms}
    return common_factor(terms.values()) != 1 or not (others or is_identity(direction))


def _cheapest_wide_set(net: Net, capable: dict[int, None], policy: Policy) -> list[int]:
    """A wide sum needs wide operands and costs extra. A wide value with a narrow user costs a reduction."""
    users = net.users(net.order())
    sums = {x for x in capable if net.vertices[x].kind == "sum"}
    edges: list[tuple[Hashable, Hashable, float]] = []
    for x in capable:
        vertex = net.vertices[x]
        if vertex.kind == "product":
            edges.append(("wide", x, inf))
        else:
            edges.append((x, "narrow", round(16 * policy.prices.sum(vertex.terms, wide=False, calls=False))))
            edges += [(x, y, inf) for y in vertex.operands]
        edges.append((x, ("reduced", x), round(16 * policy.prices.reduction(vertex.degree))))
        edges += [(("reduced", x), y if y in sums else "narrow", inf) for y in sorted(users[x])]
    side = source_side(edges, "wide", "narrow")
    return [x for x in capable if x in side]


def _insert_reductions(net: Net) -> None:
    order = net.order()
    users, narrow = net.users(order), dict[int, int]()
    for x in order:
        vertex = net.vertices[x]
        if not (vertex.kind == "sum" and vertex.wide):
            vertex.factors = tuple(narrow[y] for y in vertex.factors)
            vertex.terms = {(direction, narrow[y]): c for (direction, y), c in vertex.terms.items()}
        narrow[x] = x
        if vertex.wide and any(
            y == OUTPUT or net.vertices[y].kind != "sum" or not net.vertices[y].wide for y in users[x]
        ):
            narrow[x] = net.add(Vertex("reduce", vertex.degree, (x,), name=vertex.name))
    net.outputs = {slot: narrow[x] for slot, x in net.outputs.items()}
