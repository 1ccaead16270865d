"""The minimum cut of a small network, by augmenting along shortest paths."""

from collections import defaultdict
from collections.abc import Hashable, Iterable


def source_side(
    edges: Iterable[tuple[Hashable, Hashable, float]], source: Hashable, sink: Hashable
) -> set[Hashable]:
    """The smallest set of nodes that a cheapest cut leaves with the source."""
    spare: defaultdict[Hashable, defaultdict[Hashable, float]] = defaultdict(lambda: defaultdict(float))
    for a, b, capacity in edges:
        spare[a][b] += capacity
    while True:
        parent, queue = {source: source}, [source]
        for a in queue:
            for b, capacity in spare[a].items():
                if capacity > 0 and b not in parent and b != sink:
                    parent[b] = a
                    queue.append(b)
        ends = [a for a in queue if spare[a][sink] > 0]
        if not ends:
            return set(parent)
        for end in ends:
            path = [(end, sink)]
            while (b := path[-1][0]) != source:
                path.append((parent[b], b))
            flow = min(spare[a][b] for a, b in path)
            for a, b in path if flow else ():
                spare[a][b] -= flow
                spare[b][a] += flow
