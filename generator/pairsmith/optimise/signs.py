"""Moves a negation back into an earlier sum, where it costs nothing."""

from pairsmith.optimise.net import OUTPUT, Net, Terms, is_identity, sum_additions


def absorb_negations(net: Net) -> None:
    for x in net.order():
        terms = net.vertices[x].terms
        if terms and max(terms.values()) < 0:
            routes = (route for y in net.vertices[x].operands for route in _routes(net, y))
            for route in routes:
                if changed := _negated(net, route):
                    for y, new in changed.items():
                        net.vertices[y].terms = new
                    break
    for slot, x in net.outputs.items():
        if len(terms := net.vertices[x].terms) == 1:
            (((direction, y), c),) = terms.items()
            net.outputs[slot] = y if c == 1 and is_identity(direction) else x


def _routes(net: Net, x: int, depth: int = 3) -> list[list[int]]:
    """Each leads from x through products to a sum, whose negation negates them all."""
    vertex = net.vertices[x]
    if vertex.kind == "sum":
        return [[x]]
    if vertex.kind != "product" or len(vertex.operands) == 1 or not depth:
        return []
    return [[x, *route] for y in vertex.operands for route in _routes(net, y, depth - 1)]


def _negated(net: Net, route: list[int]) -> dict[int, Terms]:
    """The sums as they would be with the route negated, or nothing unless that is possible and cheaper."""
    users = net.users(net.order())
    changed = {route[-1]: {key: -c for key, c in net.vertices[route[-1]].terms.items()}}
    for at, x in enumerate(route):
        for user in users[x] - set(route[:at][-1:]):
            if user != OUTPUT and net.vertices[user].kind == "sum":
                terms = changed.get(user, net.vertices[user].terms)
                changed[user] = {key: -c if key[1] == x else c for key, c in terms.items()}
            elif user == OUTPUT or net.vertices[user].factors != (x, x):
                return {}
    saved = sum(sum_additions(net.vertices[x].terms) - sum_additions(terms) for x, terms in changed.items())
    return changed if saved > 0 else {}
