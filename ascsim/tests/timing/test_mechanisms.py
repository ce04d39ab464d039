"""Holds the timing model's mechanisms to cards. docs/ascsim-timing.md has each row's source."""

import csv
import json
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("mechanisms.asc")
B3 = ["--chip", "Ascend910B3"]


@pytest.fixture
def times(ascsim, built):
    """The task time of each launch, given as (kernel, blocks, count)."""

    def profile(launches, *options, flags=()):
        words = [word for launch in launches for word in launch]
        ascsim("prof", *options, "-o", "p", built(SOURCE, *flags), *words)
        with (ascsim.folder / "p/OpBasicInfo.csv").open() as file:
            return [float(row["Task Duration(us)"]) for row in csv.DictReader(file)]

    return profile


def test_an_empty_launch_rises_in_steps_of_four_blocks(times):
    cards = {1: 0.73, 4: 0.68, 8: 0.85, 16: 1.2, 40: 2.25}  # S1-01 to 09.
    modelled = times([("empty", n, 0) for n in cards], "--chip", "Ascend910B4", "--cache", "replay")
    assert modelled == pytest.approx(list(cards.values()), rel=0.1)
    assert modelled[0] == modelled[1]


def test_cores_wait_for_each_other_at_the_tiling(times):
    cards = {1: 1.2, 4: 1.2, 16: 2.1, 40: 3.9}  # S2-08 to 13.
    modelled = times([("set_up", n, 0) for n in cards], *B3)
    assert modelled == pytest.approx(list(cards.values()), rel=0.1)


def test_cores_take_turns_at_one_line(times):
    cards = {256: 14.435, 512: 14.69, 2048: 25.0}  # S4-09 to 11.
    modelled = times([("row_sums", 20, rows) for rows in cards], *B3, "--mhz", "1650")
    assert modelled == pytest.approx(list(cards.values()), rel=0.1)


def test_an_element_takes_26_cycles_to_move_and_220_ns_to_fetch(times):
    launches = [("move_elements", 1, n) for n in (3200, 6400)]
    launches += [("gather_lines", 1, n) for n in (128, 256)]
    few, many, near, far = times(launches, "--cache", "replay")
    assert (many - few) * 1800 / 3200 == pytest.approx(26.2, rel=0.1)  # S3-23.
    assert (far - near) * 1000 / 128 == pytest.approx(220, rel=0.1)  # S3-22.


def test_a_cold_core_costs_a_queued_kernel_microseconds(times):
    launches = [("row_sums", blocks, blocks) for blocks in (1, 8)]
    warm = times(launches, *B3)
    replay = times(launches, *B3, "--cache", "replay")
    assert 2.2 <= replay[0] - warm[0] <= 3.0  # S3-01 to 06.
    assert replay[1] < replay[0] - 1
    assert times(launches[:1], *B3, "--cache", "replay", "--warm-up", "40")[0] < replay[1]


def test_scalar_code_costs_what_an_optimiser_leaves_of_it_whatever_the_flags(times):
    launches = [("hash", 1, 0), ("hash", 1, 18000), ("layered_hash", 1, 18000), ("row_sums", 1, 4)]
    unoptimised = times(launches, "--cache", "cold")
    idle, plain, layered, _ = unoptimised
    # Five instructions an iteration, of which at most two issue in a cycle.
    assert 2.5 <= (plain - idle) * 1800 / 18000 <= 10
    assert layered == plain
    assert times(launches, "--cache", "cold", flags=("-O3", "-g0")) == unoptimised


def test_a_kernel_too_large_to_inline_is_still_counted(times):
    launches = [(name, 1, count) for name in ("hash", "deep_hash") for count in (18000, 36000)]
    few, many, deep_few, deep_many = times(launches, flags=("-DDEPTH=20",))
    assert deep_many - deep_few == pytest.approx(many - few, rel=0.05)


def test_unrolling_saves_branches_and_costs_code(times):
    launches = [("hash", 1, 18000), ("hash", 1, 64)]
    rolled = times(launches, "--cache", "cold")
    unrolled = times(launches, "--cache", "cold", flags=("-DUNROLL=64",))
    assert unrolled[0] < rolled[0] / 2
    assert unrolled[1] > rolled[1]


def test_a_profile_names_queues_and_the_callers_of_scalar_code(ascsim, built):
    launches = ["row_sums", 1, 2, "layered_hash", 1, 8]
    sums, hashes = json.loads(ascsim("prof", "--json", built(SOURCE), *launches).stdout)["launches"]
    queues = [f"{name}'s buffer {part}" for name in ("in", "out") for part in (0, 1)]
    assert [buffer["name"] for buffer in sums["unified_buffer"]] == [*queues, "scratch"]
    lines = SOURCE.read_text().splitlines()
    (outermost,) = (at for at, text in enumerate(lines, 1) if "hasher.Repeat" in text)
    busiest = max(hashes["lines"], key=lambda line: line["calls"])
    assert busiest["call"] == "scalar code"
    assert busiest["callers"][0].endswith(f"mechanisms.asc:{outermost}")
