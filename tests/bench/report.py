"""Measurements, and their targets."""

import statistics
import time

missed = []


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median(name, values, unit):
    middle = statistics.median(values)
    print(f"{name}: {middle:.4g} {unit} (of {', '.join(f'{value:.4g}' for value in values)})", flush=True)
    return middle


def median_ratio(ours, baseline):
    """Of pairs that were measured one after the other, since the machine's speed drifts."""
    return median("  ratio", [own / other for own, other in zip(ours, baseline, strict=True)], "x")


def target(name, value, at_most=None, at_least=None):
    holds = value <= at_most if at_least is None else value >= at_least
    bound = f"at most {at_most}" if at_least is None else f"at least {at_least}"
    print(f"{'ok    ' if holds else 'MISSED'} {name}: {value:.4g}, {bound}", flush=True)
    if not holds:
        missed.append(name)
