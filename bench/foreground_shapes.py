"""The foreground measures that look at shapes: HCE, MSIoU, size-invariant and context scores."""

from functools import partial

import numpy as np

import regionkit as rk
from bench.foreground import DATA, SMALL, USUAL, pairs, pysodmetrics
from bench.harness import Case
from regionkit.dropin import py_sod_metrics as dropin

DIS = (1536, 1024)
vars(np).setdefault("trapz", np.trapezoid)  # PySODMetrics still calls it by its old name


def hce(module):
    return module.HumanCorrectionEffortMeasure()


def msiou(module):
    return module.MSIoU(False, False, with_binary=True)


def msiou_curve(module):
    return module.MSIoU(True, False)


def si_f(module):
    handler = module.FmeasureHandler(True, True, with_binary=True)
    return module.SizeInvarianceFmeasureV2({"f": handler})


def si_mae(module):
    return module.SizeInvarianceMAE()


def context(module):
    return module.ContextMeasure()


def stepped(make, maps, module):
    measure = make(module)
    for pred, truth in maps:
        measure.step(pred, truth)
    return measure.get_results()


def numbers(results):
    parts = results.values() if isinstance(results, dict) else results
    is_nested = isinstance(results, dict | list)
    return np.concatenate([*map(numbers, parts)]) if is_nested else np.ravel(results)


def agree(ours, theirs):
    return np.allclose(numbers(ours), numbers(theirs), rtol=0, atol=1e-6)


def case(name, make, size, maps, data=DATA):
    peers = pysodmetrics(partial(stepped, make, maps), agree)
    work = f"`dropin.py_sod_metrics`, {name}, {size[0]}x{size[1]}"
    return Case(work, data, partial(stepped, make, maps, dropin), peers, items=len(maps))


MEASURES = {
    "HCE": hce,
    "MSIoU at one threshold": msiou,
    "size-invariant F": si_f,
    "size-invariant MAE": si_mae,
    "context measure": context,
}


def bench_shapes():
    for name, make in MEASURES.items():
        for size in DIS, SMALL:
            yield case(name, make, size, pairs(size))


def bench_msiou_curve():
    """The peer's time grows with a map's levels: at DIS's size, 256 take most of a minute."""
    yield case("MSIoU's curve", msiou_curve, USUAL, pairs(USUAL)[:1])
    pred, truth = pairs(DIS)[0]
    yield case("MSIoU's curve of 8 levels", msiou_curve, DIS, [(pred // 32 * 32, truth)])


def bench_shapes_on_noise():
    rng = np.random.default_rng(0)
    noise = [(rng.integers(0, 256, t.shape, np.uint8), t) for _, t in pairs(USUAL)[:2]]
    for name, make in MEASURES.items():
        yield case(f"{name}, noise as prediction", make, USUAL, noise)


def bench_meter_for_dis5k():
    def scores(metrics):
        meter = rk.ForegroundMeter(metrics)
        meter.update(*map(list, zip(*pairs(DIS), strict=True)))
        return meter.result()

    for metrics in "dis5k", "birefnet_biou", "all":
        work = f"`ForegroundMeter({metrics!r})`, {DIS[0]}x{DIS[1]}"
        yield Case(work, DATA, partial(scores, metrics), items=len(pairs(DIS)))
