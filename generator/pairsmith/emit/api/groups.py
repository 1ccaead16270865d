"""G1, G2 and GT: the group laws, powers, membership and cofactor clearing. Every shortcut is proved here."""

from dataclasses import replace

from pairsmith.chains.groups.cofactor import clearing
from pairsmith.chains.groups.comb import Comb, fixed_table
from pairsmith.chains.groups.endomorphism import point_group
from pairsmith.chains.groups.membership import cyclotomic_test, gt_test, point_test
from pairsmith.emit.source import Source
from pairsmith.formulas import cyclotomic, fields
from pairsmith.formulas.groups.multiples import Law
from pairsmith.ir.kernel import Modulus
from pairsmith.optimise.groups import PointPlan, Setting, bucket_windows, fixed_comb, plan_gt, plan_points
from pairsmith.prove.groups import check_clearing, check_comb, check_gt_test, check_point_test

Variables = dict[str, object]


class _Splits:
    """The functions that split scalars. Groups with the same lattice share one."""

    def __init__(self, order: Modulus) -> None:
        self._order = order
        self.found: dict[object, Variables] = {}

    def name(self, group: str, comb: Comb) -> object:
        check_comb(comb)
        split, digits, word_bits = comb.split, comb.steps * comb.window, self._order.word_bits
        part_words = -(-digits // word_bits)
        variables: Variables = {
            "name": group,
            "digits": digits,
            "eigenvalue": split.action.eigenvalue,
            "offset": split.offset,
            "multipliers": split.multipliers,
            "rows": [[-c % 2 ** (word_bits * part_words) for c in row] for row in split.basis],
            "part_words": part_words,
            "fraction_words": split.shift // word_bits,
        }
        return self.found.setdefault((split, digits), variables)["name"]


def _shortcuts(plan: PointPlan, complete: Law) -> Variables:
    points, group = plan.points, plan.points.group
    test, clear = point_test(group), clearing(group)
    if test is None or clear is None:
        return {"member_map": None, "cofactor_map": None}
    check_point_test(group, test)
    check_clearing(group, clear)
    law, name = complete, group.name
    if not plan.setting.small:
        mixed = points.drop_z, points.base.add_mixed
        law = replace(law, stem=f"{name}_incomplete_times", add=points.base.add, affine_addition=mixed)
    summary = f"out = a multiple of f that is infinity only for f in {name.upper()}"
    return {
        "member_map": law.procedure(f"{name}_member_map", summary, test, affine_input=True),
        "cofactor_map": complete.procedure(
            f"{name}_cofactor_map", f"out = a fixed multiple of f that lies in {name.upper()}", clear
        ),
    }


def _points(plan: PointPlan, splits: _Splits) -> Variables:
    points, group, comb = plan.points, plan.points.group, plan.comb
    field, jacobian = group.equation.field, points.jacobian
    endomorphism = points.endomorphism(jacobian)
    law = Law(f"{group.name}_times", jacobian, points.add, points.base.double, points.negate, endomorphism)
    fixed = fixed_comb(plan.setting, group.action.r, points.affine)
    table = fixed_table(fixed, group.equation, group.generator)
    return {
        "name": group.name,
        "points": points,
        "field": field,
        "multiply": fields.multiply(field),
        "invert": fields.invert(field),
        "generator": group.generator[0] + group.generator[1],
        "law": law,
        "model": plan.model,
        "comb": comb,
        "split": splits.name(group.name, comb),
        "affine_endomorphism": points.endomorphism(points.affine),
        "next_table": points.endomorphism(jacobian, comb.parts),
        "fixed": fixed,
        "generator_table": [p[0] + p[1] if p else (0,) * points.affine.degree for p in table],
        "windows": bucket_windows(plan),
        **_shortcuts(plan, law),
    }


def _gt(c: Source, setting: Setting, splits: _Splits) -> Variables:
    curve, gt = c.curve, c.curve.gt_field
    comb, test = plan_gt(setting, curve).comb, gt_test(curve)
    law = Law(
        "gt_pow",
        gt,
        fields.multiply(gt),
        cyclotomic.square(gt),
        fields.conjugate(gt),
        fields.frobenius(gt, 1),
    )
    phi = cyclotomic_test(curve.k)
    check_gt_test(curve, phi, test)
    return {
        "name": "gt",
        "law": law,
        "comb": comb,
        "split": splits.name("gt", comb),
        "next_table": fields.frobenius(gt, comb.parts),
        "fixed": fixed_comb(setting, curve.r, gt),
        # When k is a power of 2, the cyclotomic subgroup is all the unitary elements.
        "cyclotomic_map": curve.k.bit_count() > 1
        and replace(law, double=fields.square(gt)).procedure(
            "gt_cyclotomic_map", "out = f^Phi_k(p), for unitary f", phi
        ),
        "member_map": test
        and law.procedure("gt_member_map", "out = a power of cyclotomic f that is 1 only in GT", test),
    }


def variables(c: Source) -> Variables:
    setting, order = Setting(c.backend, c.modulus, c.small), Modulus(c.curve.r, c.modulus.word_bits)
    models, splits = {"g1": c.options.g1_model, "g2": c.options.g2_model}, _Splits(order)
    plans = [plan_points(setting, point_group(c.curve, name), model) for name, model in models.items()]

    def in_lanes(plan: PointPlan) -> bool:
        degree = plan.points.group.equation.field.degree
        return c.lanes is not None and c.lanes.engine.suits_points(degree) and not c.small

    return {
        "point_groups": [{**_points(plan, splits), "in_lanes": in_lanes(plan)} for plan in plans],
        "gt": _gt(c, setting, splits),
        "splits": list(splits.found.values()),
        "half_words": order.limbs + 1,
    }
