"""`ogive judge FOLDER`, on templates of our own in each of the contest's layouts."""

import json
import math
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

TEMPLATES = Path(__file__).parent / "templates"
LEAKY, ROW_NORM = TEMPLATES / "leaky", TEMPLATES / "row_norm"
LISTS = Path(__file__).parents[2] / "ascsim/tests/judge/kernel.asc"


@pytest.fixture
def fault(monkeypatch):
    def choose(template, name):
        names = re.search(r"enum Fault {(.*?)}", (template / "kernel.asc").read_text(), re.S)[1]
        monkeypatch.setenv("FAULT", str(re.findall(r"k(\w+)", names).index(name)))

    return choose


def verdicts(result):
    return [result[key] for key in ["passes_listed", "passes_judge", "correct"]]


def test_the_scripts_layout_gives_the_case_the_attribute_and_the_types_that_have_code(ogive):
    result = ogive.json("judge", LEAKY, "--longest", 3000)
    assert (result["op"], verdicts(result), result["findings"]) == ("Leaky", [True] * 3, [])
    cases = result["cases"]
    assert [(case["shape"], case["dtype"]) for case in cases if case["listed"]] == [
        ([4, 64], "f32")
    ]
    assert {case["dtype"] for case in cases} == {"f32", "f16"}
    assert {len(case["shape"]) for case in cases} >= {1, 2, 3, 8}
    assert not list(LEAKY.rglob("*.bin")) + list(LEAKY.rglob("__pycache__"))


@pytest.mark.parametrize(
    ("template", "name", "flags", "expected"),
    [
        (LEAKY, "IgnoresSlope", "--dtype f32 --longest 64", {"attributes": {"slope": "0.1875"}}),
        (LEAKY, "WrongForHalf", "--longest 64", {"dtype": "f16"}),
        (LEAKY, "OverflowsWhenDivisible", "--dtype f32 --longest 20000", {"shape": [18864]}),
        (ROW_NORM, "DropsRowsLeftOver", "--longest 64", {}),
        (ROW_NORM, "AssumesRank2", "--longest 8", {"shape": [1, 2, 1]}),
        (ROW_NORM, "RoundsTheRowUp", "--longest 16", {"shape": [1, 1]}),
    ],
)
def test_what_the_listed_case_hides_is_found_and_can_be_repeated(
    ogive, fault, template, name, flags, expected
):
    fault(template, name)
    result = ogive.json("judge", template, *flags.split(), status=1)
    assert verdicts(result) == [True, False, False]
    failure = result["failures"]["passes_judge"]
    assert failure["case"].items() >= expected.items()
    again = subprocess.run(failure["command"] + " --json", shell=True, capture_output=True)
    assert json.loads(again.stdout)["failures"]["passes_judge"]["reason"] == failure["reason"]


def test_a_formula_that_is_wrong_only_at_a_constant_of_its_source_is_not_correct(ogive, fault):
    fault(LEAKY, "WrongAtAJoin")
    result = ogive.json("judge", LEAKY, "--dtype", "f32", "--shape", 1000, status=1)
    assert verdicts(result) == [True, True, False]
    assert result["failures"]["correct"]["element"]["x"] == 7.3125


def test_a_range_finds_one_length_and_the_log_brings_it_back(ogive, fault):
    fault(LEAKY, "WrongAtOneLength")
    cases = ogive.json("judge", LEAKY, "--dtype", "f32", "--shape", "4999..5007:2", status=1)
    assert [case["passes_judge"] for case in cases["cases"]] == [True, True, False, True, True]
    result = ogive.json("judge", LEAKY, "--dtype", "f32", "--longest", 8, status=1)
    assert result["failures"]["passes_judge"]["case"]["shape"] == [5003]


def test_the_share_that_may_miss_is_the_templates(ogive, fault):
    """verify_result.py allows 1%, and the last 3 elements are never written."""
    fault(LEAKY, "DropsTails")
    flags = ["--dtype", "f32", "--shape", 299, "--shape", 307]
    cases = ogive.json("judge", LEAKY, *flags, status=1)["cases"]
    assert [(case["passes_judge"], case["correct"]) for case in cases] == [
        (False, False),
        (True, False),
    ]


def test_a_case_that_fails_two_verdicts_is_explained_once(ogive, fault):
    fault(LEAKY, "WrongAtOneLength")
    said = ogive("judge", LEAKY, "--dtype", "f32", "--shape", 5003, status=1).stdout
    assert (said.count("repeat it:"), said.count("for the same reason")) == (1, 1)


CONJUGATE = """#include "kernel_operator.h"
__global__ __vector__ void Conjugate(__gm__ float* x, __gm__ float* y, int64_t parts) {
  for (int64_t at = 0; at < parts; ++at) y[at] = at % 2 == 0 ? x[at] : -x[at];
}
extern "C" void run_kernel(GM_ADDR x, const TensorGroupInfo& info, GM_ADDR y,
                           const TensorGroupInfo&, int64_t, aclrtStream stream) {
  int64_t parts = 2;
  for (int64_t i = 0; i < info.tensors[0].numDims; ++i) parts *= info.tensors[0].shape[i];
  if (info.tensors[0].dtype != 14) return;
  Conjugate<<<1, nullptr, stream>>>((__gm__ float*)x, (__gm__ float*)y, parts);
}
"""


def test_both_parts_of_a_complex_number_count_and_no_real_type_is_missed(ogive):
    Path("kernel.asc").write_text(CONJUGATE)
    Path("reference.py").write_text("def impl(x):\n    return x.conj()\n")
    result = ogive.json("judge", ".", "--input", "3:c64", "--longest", 4)
    assert verdicts(result) == [True] * 3
    assert "untried" not in [finding["id"] for finding in result["findings"]]
    Path("reference.py").write_text("def impl(x):\n    return x\n")
    assert not ogive.json("judge", ".", "--input", "3:c64", "--listed", status=1)["passes_listed"]


def test_the_page_draws_the_wrong_elements_and_keeps_text_as_text(ogive, fault):
    fault(LEAKY, "IgnoresSlope")
    entry = shutil.copytree(LEAKY, "<b>&")
    flags = [entry, "--dtype", "f32", "--longest", 300, "--page"]
    failure = ogive.json("judge", *flags, "page.html", status=1)["failures"]["passes_judge"]
    assert math.prod(failure["case"]["shape"]) < 16 < math.prod(failure["traced_case"]["shape"])
    suspect = failure["explanation"]["suspects"][0]
    assert "LeakyRelu is 0.1875, and not 0.25" in suspect["text"]
    page = Path("page.html").read_text()
    assert failure["map"] in page
    assert "LeakyRelu(wide, a, slope, count);" in page
    assert ("&#60;b&#62;&#38;" in page, "<b>&" in page) == (True, False)
    assert "not a page of ours" in ogive.refusal("judge", *flags, f"{entry}/main.asc")


def test_the_sample_layout_keeps_a_weight_as_long_as_a_row(ogive):
    result = ogive.json("judge", ROW_NORM, "--longest", 100)
    assert verdicts(result) == [True] * 3
    assert {(100, 16), (8, 100), (3, 8, 16)} <= {tuple(case["shape"]) for case in result["cases"]}


def test_flags_supply_what_a_folder_lacks(ogive):
    shutil.copy(ROW_NORM / "kernel.asc", ".")
    assert "--reference" in ogive.refusal("judge", ".")
    flags = [".", "--listed", "--reference", ROW_NORM / "reference.py"]
    assert "--input" in ogive.refusal("judge", *flags)
    assert "--attr gamma=" in ogive.refusal("judge", *flags, "--input", "3,5")
    result = ogive.json("judge", *flags, "--input", "3,5:f32:-1,1", "--input", 5)
    assert verdicts(result) == [True, None, None]


def test_an_attribute_that_the_script_leaves_out_is_guessed_and_varied(ogive):
    shutil.copytree(LEAKY, ".", dirs_exist_ok=True)
    script = Path("scripts/gen_data.py")
    script.write_text(script.read_text().replace(", slope=0.25", ""))
    result = ogive.json("judge", ".", "--dtype", "f32", "--longest", 8)
    assert verdicts(result) == [True] * 3
    assert [finding["id"] for finding in result["findings"]] == ["guessed-attribute"]
    assert any("slope=2" in case["name"] for case in result["cases"])
    assert ogive.json("judge", ".", "--listed", "--attr", "slope=0.5")["findings"] == []
    Path("scripts/Leaky.py").write_text("def impl(x, y, slope):\n    return slope[0]\n")
    assert "--attr slope=VALUE" in ogive.refusal("judge", ".")


def test_equal_axes_in_the_listed_case_do_not_fix_its_rank(ogive):
    flags = ["--input", "2,2", "--input", "2,2", "--attr", "slope=0.5", "--dtype", "f32"]
    assert ogive.json("judge", LEAKY, *flags, "--shape", 5)["cases"][0]["correct"]


def tensor(datatype, shape, bounds=None):
    return {"datatype": datatype, "shape": shape, **({"range": bounds} if bounds else {})}


def setters_problem():
    Path("reference.py").write_text(
        "def total(members, counts, scale):\n    return scale * sum(members), counts + 1\n"
    )
    floats, counts = tensor("fp32", 6, [-1, 1]), tensor("int32", [6], [0, 1000])
    return {
        "op": {
            "name": "SumAndCount",
            "impl": "reference:total",
            "input_desc": [
                {"name": "members", "type": "dynamic", "datatype": ["float"]},
                {"name": "counts", "type": "required", "datatype": ["int32"]},
            ],
            "output_desc": [
                {"name": "total", "type": "required", "datatype": ["float"]},
                {"name": "next", "type": "required", "datatype": ["int32"]},
            ],
            "attr_desc": [
                {"name": "scale", "type": "optional", "datatype": "float", "default_value": 2}
            ],
        },
        "cpu_cases": [],
        "npu_cases": [
            {
                "input": [[floats] * 3, [counts]],
                "output": [tensor("float", 6), tensor("int32", 6)],
                "attr": [],
            }
        ],
    }


def test_the_setters_form_takes_a_list_integers_and_two_outputs(ogive):
    Path("problem.json").write_text(json.dumps(setters_problem()))
    result = ogive.json("judge", LISTS, "--problem", "problem.json", "--shape", 10, status=1)
    assert verdicts(result) == [True, False, False]
    element = result["failures"]["passes_judge"]["element"]
    assert (element["output"], element["index"], element["got"]) == (1, 9, element["want"] + 1)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"op":', '"op"', "problem.json is not JSON"),
        ('"fp32"', '"fp33"', "npu_cases[0].input[0][0].datatype is wrong"),
        ("[-1, 1]", "[1, -1]", "npu_cases[0].input[0][0].range should be"),
        ('"shape": [6]', '"shape": [-6]', "shape[0] should be a whole number"),
        (', "default_value": 2', "", "lacks the attribute scale"),
        ("reference:total", "reference:sum", "reference.py defines no function sum"),
    ],
)
def test_a_malformed_statement_is_refused_at_its_key(ogive, old, new, cause):
    Path("problem.json").write_text(json.dumps(setters_problem()).replace(old, new))
    assert cause in ogive.refusal("judge", LISTS, "--problem", ".")


@pytest.mark.parametrize(
    ("template", "statement", "status", "cause"),
    [
        (ROW_NORM, "raise KeyError('axis')", 2, "mine.py:2 raised KeyError: 'axis'"),
        (ROW_NORM, "while True: pass", 2, "did not return"),
        (ROW_NORM, "print('hello')", 2, "mine.py printed 'hello'"),
        (ROW_NORM, "return x, x", 2, "returns float32 [8, 16] as output 2"),
        (ROW_NORM, "import os; os.abort()", 2, "Aborted"),
        (ROW_NORM, "import no_such_module", 3, "needs the Python module no_such_module"),
        (LEAKY, "return x[1:]", 2, "returns float32 [3, 64] as output 1"),
    ],
)
def test_a_bad_reference_is_never_blamed_on_the_kernel(ogive, template, statement, status, cause):
    Path("mine.py").write_text(f"def impl(x, *others, **attributes):\n    {statement}\n")
    limit = ["--time-limit", 0.5] if "while" in statement else []
    said = ogive.refusal("judge", template, "--reference", "mine.py", *limit, status=status)
    assert cause in said
    assert "mine.py" in said
    assert not Path("ogive-trials.jsonl").exists()


def test_a_printf_reaches_the_user_fails_the_upload_and_is_compiled_once(ogive, monkeypatch):
    shutil.copytree(LEAKY, "entry")
    kernel = Path("entry/kernel.asc")
    kernel.write_text(kernel.read_text().replace("TPipe", 'printf("length %u\\n", length);TPipe'))
    Path("counter").write_text(f'#!/bin/sh\necho >>"{Path("compiles").absolute()}"\nexec "$@"\n')
    os.chmod("counter", 0o755)
    monkeypatch.setenv("ASCSIM_CXX_LAUNCHER", str(Path("counter").absolute()))
    result = ogive.json("judge", "entry", "--dtype", "f32", "--shape", 40, status=1)
    assert verdicts(result) == [True, False, True]
    assert [(each["id"], each["severity"]) for each in result["findings"]] == [
        ("rejected-word", "error")
    ]
    Path("compiles").unlink()
    assert "length 256" in ogive("judge", "entry", "--listed", status=1).stdout
    assert not Path("compiles").exists()
    kernel.write_text(kernel.read_text().replace("printf", "undeclared"))
    assert not ogive.json("judge", "entry", "--listed", status=1)["compiled"]


def test_tune_can_go_by_the_contests_rule_alone_and_says_what_decided(ogive, fault):
    fault(LEAKY, "DropsTails")
    result = ogive.json("tune", LEAKY, "-D", "TILE=64,65536", "--require", "passes_listed")
    assert [best["parameters"] for best in result["best"]] == [{"TILE": "64"}]
    assert re.match(r"fails passes_listed at f32 .*\[ub-overflow\]", result["variants"][1]["cause"])


def test_a_project_is_tried_in_each_type_that_it_declares_at_its_tilings_extremes(
    ogive, monkeypatch
):
    assert verdicts(ogive.json("judge", TEMPLATES / "shift", "--longest", 300)) == [True] * 3
    monkeypatch.setenv("FAULT", "1")
    result = ogive.json("judge", TEMPLATES / "shift", "--longest", 4000, status=1)
    failure = result["failures"]["passes_judge"]
    assert (result["op"], result["passes_listed"]) == ("Shift", True)
    assert (failure["case"]["dtype"], failure["case"]["shape"]) == ("i32", [3152])
    assert failure["finding"]["id"] == "ub-overflow"
