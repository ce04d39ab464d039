"""`ogive judge`, `tune` and `sweep --kernel`, on a kernel with known mistakes."""

import math
import re
from pathlib import Path

import pytest

KERNEL = Path(__file__).parent / "kernel.asc"
EXAMPLES = Path(__file__).parents[2] / "examples"
FAULTS = re.findall(r"^  k(\w+),$", KERNEL.read_text(), re.M)


def judge(ogive, fault, *flags, status=1):
    define = f"FAULT={FAULTS.index(fault)}"
    return ogive.json(
        "judge", KERNEL, "--op", "erf", "--dtype", "f32", "-D", define, *flags, status=status
    )


def test_a_right_kernel_passes_both_verdicts_on_ranks_tails_and_core_counts(ogive):
    result = ogive.json("judge", KERNEL.parent, "--op", "erf")
    assert (result["passes_judge"], result["correct"], result["findings"]) == (True, True, [])
    cases = result["cases"]
    assert {case["dtype"] for case in cases} == {"f32", "f16"}
    assert {len(case["shape"]) for case in cases} >= {1, 2, 3}
    assert {case["cores"] for case in cases} >= {1, 40}
    assert [1] in [case["shape"] for case in cases]
    for case in cases:
        if case["cores"] is None:
            behind = max(1, case["task_us"] / case["ogive_task_us"])
            assert case["score"] == pytest.approx(100 / (1 + math.log(behind, 1.5)))


def test_a_branch_for_eleven_lengths_is_found_at_its_first(ogive):
    failure = judge(ogive, "WrongInOneRange")["failures"]["passes_judge"]
    assert failure["case"]["shape"] == [3000]
    element = failure["element"]
    assert element["got"] == pytest.approx(element["want"] / 2, abs=1e-6)


@pytest.mark.parametrize(
    ("fault", "passes_judge", "reason"),
    [
        ("LosesNan", True, "outside the tolerance"),
        ("RoundsTheLastCopyUp", True, "a stray write"),
        ("LaunchesTwice", False, "2 kernel launches"),
        ("HostCrashes", False, "[crash]"),
        ("KernelHangs", False, "[deadlock]"),
        ("ReadsFloatAsHalf", False, "[unwritten-output]"),
    ],
)
def test_each_mistake_fails_the_verdict_that_it_should(ogive, fault, passes_judge, reason):
    result = judge(ogive, fault, "--shape", 7, "--time-limit", 0.5)
    assert result["passes_judge"] == passes_judge
    assert reason in result["failures"]["correct" if passes_judge else "passes_judge"]["reason"]


def test_a_kernel_that_needs_every_core_fails_on_fewer(ogive):
    assert judge(ogive, "Assumes48Cores")["failures"]["passes_judge"]["case"]["cores"] == 1


def test_given_shapes_are_timed_in_order_even_when_wrong(ogive):
    cases = judge(ogive, "WrongInOneRange", "--shape", "100,30", "--shape", 5)["cases"]
    assert [(case["shape"], case["correct"]) for case in cases] == [([100, 30], False), ([5], True)]
    assert all(case["task_us"] > case["vec_us"] > 0 for case in cases)


def test_against_calls_only_what_is_outside_the_models_error(ogive):
    flags = ["--shape", 1, "--shape", 1 << 21, "-D", "TILE=64", "--against", KERNEL]
    cases = judge(ogive, "None", *flags, status=0)["against"]["cases"]
    assert [case["standing"] for case in cases] == ["too close to call", "slower"]


def test_a_compile_error_is_short_at_the_users_line_and_logged(ogive):
    text = KERNEL.read_text().replace("Erf(out, in, count);", "Erf(out, source, count); // dump")
    Path("my kernel.asc").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    line = text[: text.index("Erf(out, source")].count("\n") + 1
    printed = ogive("judge", "my kernel.asc", "--op", "erf", status=1).stdout
    assert f"my kernel.asc:{line}: error:" in printed
    assert "rejects 'dump'" in printed
    assert len(printed.splitlines()) < 20
    assert [trial["compiled"] for trial in ogive.json("log")["trials"]] == [False]


def test_a_call_that_the_model_lacks_is_not_the_users_fault(ogive):
    Path("kernel.asc").write_text(KERNEL.read_text().replace("Erf(out", "RpSort16(out"))
    result = ogive.json("judge", ".", "--op", "erf", status=3)
    assert {finding["id"] for finding in result["findings"]} == {"not-modelled"}


@pytest.mark.parametrize("form", ["direct", "project"])
def test_our_exports_pass_as_fast_as_the_library_but_for_reading_a_tiling(ogive, form):
    ogive("export", "gelu", "--form", form, "--accuracy", "fast", "--dtype", "f16", "-o", "out")
    result = ogive.json("judge", "out", "--op", "gelu", "--dtype", "f16")
    assert result["findings"] == []
    timed = [case for case in result["cases"] if case.get("ogive_task_us")]
    assert len(timed) >= 10
    if form == "direct":
        assert result["score"] > 99
        return
    # GET_TILING_DATA takes one read from HBM, and on cards 135 ns for each further four blocks.
    for case in timed:
        tiling_us = 0.25 + 0.135 * ((case["blocks"] - 1) // 4)
        assert case["task_us"] - case["ogive_task_us"] <= tiling_us, case


@pytest.mark.parametrize(
    ("example", "op", "passes_judge"),
    [("erf_degree_9", "erf", False), ("gelu_logistic", "gelu", True)],
)
def test_the_published_forms_fail_where_they_are_known_to(ogive, example, op, passes_judge):
    flags = ["--op", op, "--dtype", "f32", "--shape", 10000]
    result = ogive.json("judge", EXAMPLES / example, *flags, status=1)
    assert (result["passes_judge"], result["correct"]) == (passes_judge, False)


def test_tune_drops_what_is_wrong_and_ranks_the_rest(ogive):
    flags = ["--op", "erf", "--dtype", "f32", "--shape", 1 << 20, "-D", "TILE=256,4096,65536"]
    result = ogive.json("tune", KERNEL, *flags)
    assert [variant["correct"] for variant in result["variants"]] == [True, True, False]
    assert [best["parameters"] for best in result["best"]] == [{"TILE": "4096"}]
    assert len(ogive.json("log")["trials"]) == 3


def test_sweep_takes_a_kernel(ogive):
    flags = ["erf", "--dtype", "f16", "--accuracy", "fast", "--kernel", KERNEL]
    ogive("sweep", *flags)
    assert (
        "nan" in ogive("sweep", *flags, "-D", f"FAULT={FAULTS.index('LosesNan')}", status=1).stdout
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["judge", "absent.asc", "--op", "erf"], "cannot open absent.asc"),
        (["judge", ".", "--op", "erf"], "neither a kernel.asc"),
        (["judge", __file__, "--op", "erf", "--shape", "0"], "not empty"),
        (["judge", KERNEL, "--op", "erf", "--shape", "1000000,1000"], "2^27"),
        (["judge", KERNEL, "--op", "erf", "--dtype", "f64"], "no f64"),
        (["judge", KERNEL, "--op", "geglu", "--dtype", "f32"], "takes 2 tensor(s)"),
        (["judge", KERNEL, "--op", "erf", "--cann", "7.0"], "the releases are"),
        (["judge", KERNEL, "--op", "erf", "--log", "absent/t.jsonl"], "cannot write"),
        (["tune", KERNEL, "--op", "erf", "-D", "TILE=1,024"], "separator of thousands"),
        (["tune", KERNEL, "--op", "erf", "-D", "TILES=1,2"], "never uses it"),
    ],
)
def test_refusals_name_the_cause(ogive, arguments, cause):
    assert cause in ogive.refusal(*arguments)
