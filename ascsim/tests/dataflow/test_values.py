"""From a wrong value to its line. taint.asc is marked as the sources of tests/findings are."""

import json
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
TAINT, FAULTS = HERE / "taint.asc", HERE / "faults.asc"


def line_with(source, pattern):
    (line,) = (
        number
        for number, text in enumerate(source.read_text().splitlines(), 1)
        if re.search(pattern, text)
    )
    return line


def taint_cases():
    kernel, arch = None, 2201
    for number, line in enumerate(TAINT.read_text().splitlines(), 1):
        if line.startswith("#ifdef REGISTERS"):
            arch = 3510
        if start := re.match(r"TWINS\((\w+)", line):
            kernel = start[1]
        if mark := re.search(r"// (error|warning) ([a-z-]+)(?: in (\w+))?: (.*)", line):
            wanted = {"severity": mark[1], "id": mark[2], "line": number + 1}
            yield pytest.param(mark[3] or kernel, arch, wanted, mark[4], id=mark[3] or kernel)


@pytest.mark.parametrize(("kernel", "arch", "wanted", "words"), list(taint_cases()))
def test_a_bad_value_counts_only_if_it_reaches_the_output(
    ascsim, built, kernel, arch, wanted, words
):
    program = built(TAINT, *["-DREGISTERS"] * (arch == 3510), arch=arch)
    (finding,), _ = ascsim.findings(
        program, kernel, "wrong", status=int(wanted["severity"] == "error")
    )
    assert finding.items() >= wanted.items()
    assert words in finding["message"]
    assert ascsim.findings(program, kernel, "right", status=0)[0] == []


@pytest.mark.parametrize("flags", [(), ("-O2",)])
def test_findings_name_their_callers(ascsim, built, flags):
    def callers(kernel):
        (finding,), _ = ascsim.findings(built(TAINT, *flags), kernel, "wrong")
        (note,) = (note for note in finding["notes"] if note.startswith("called from"))
        assert "or from" not in note
        return [int(line) for line in re.findall(r"taint\.asc:(\d+)", note)]

    assert callers("MadeInAFunction") == [
        line_with(TAINT, "The inner caller"),
        line_with(TAINT, "The outer caller"),
    ]
    assert callers("FaultOnTheSecondCall") == [line_with(TAINT, "The second call")]


def fault_line(name):
    return line_with(FAULTS, rf";\s+// .*\b{name}\b")


def explain(ascsim, built, name):
    return json.loads(ascsim("run", built(FAULTS), name).stdout)


@pytest.mark.parametrize(
    ("name", "cause", "words"),
    [
        ("HalfSumOverflows", "rounding", "ReduceSum overflows half"),
        ("HalfSumIntoScalarCode", "rounding", "ReduceSum overflows half"),
        ("NoMaximum", "rounding", "Exp overflows float"),
        ("CoarseRsqrt", "rounding", "Rsqrt is approximate"),
        ("WrongCall", "formula", "a sum in place of Sub"),
        ("WrongConstant", "formula", "-1.702, and not -1.602"),
        ("WrongSource", "formula", "first source of Div"),
        ("ShortCount", "formula", "the wrong ones do not"),
        ("WrongRow", "formula", "the output's own index"),
        ("WrongLibraryCall", "formula", "Tanh in place of Erf"),
        ("WrongSine", "formula", "Sin in place of Cos"),
        ("WrongAngle", "formula", "0.5, and not 0.6"),
        ("WrongTerm", "formula", "-0.4, and not -0.9"),
        ("NoHornerStep", "formula", "Horner's rule after this line"),
        ("SumOfOther", "formula", "the source of ReduceSum"),
        ("LastRowLeftOut", "unwritten", "stores the others"),
    ],
)
def test_the_line_at_fault_is_named_first(ascsim, built, name, cause, words):
    explanation = explain(ascsim, built, name)
    assert explanation["cause"] == cause
    assert explanation["suspects"][0]["line"] == fault_line(name)
    assert words in explanation["suspects"][0]["text"]


def test_a_missing_clamp_is_named_beside_its_place(ascsim, built):
    texts = {s["line"]: s["text"] for s in explain(ascsim, built, "NoClamp")["suspects"][:3]}
    assert "a Mins of" in texts[fault_line("NoClamp")]


def test_a_cancellation_is_named_beside_the_rounding_that_it_magnifies(ascsim, built):
    texts = {s["line"]: s["text"] for s in explain(ascsim, built, "Cancels")["suspects"][:3]}
    assert any("rounds to float" in text for text in texts.values())
    assert any("cancels" in texts.get(fault_line("Cancels") + i, "") for i in (0, 1))


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("ShortCount", "they are in columns 120 to 127 of 128"),
        ("LastRowLeftOut", "they are the tail: the last 128"),
        ("OneCore", "only core 2 stored them"),
        ("WrongRow", "they were stored in iteration 1 of their line"),
    ],
)
def test_what_the_wrong_elements_have_in_common(ascsim, built, name, pattern):
    assert pattern in explain(ascsim, built, name)["in_common"]


def test_an_element_has_a_history(ascsim, built):
    history = explain(ascsim, built, "WrongRow")["history"]
    assert (history["index"], history["core"], history["iteration"]) == (512, "core 0", 1)
    assert history["stored_by"]["line"] == fault_line("LastRowLeftOut")
    (load,) = history["inputs"]
    assert load["line"] == fault_line("WrongRow")
    assert load["text"].startswith("element 0 of kernel argument 1")
    calls = [line["text"].split()[0] for line in history["computed_by"]]
    assert calls == ["Muls", "Exp", "Adds", "Div", "Tanh", "Add"]


@pytest.mark.parametrize("name", ["HalfSumOverflows", "HalfSumIntoScalarCode", "CoarseRsqrt"])
def test_the_shadow_needs_no_reference(ascsim, built, name):
    assert ascsim.findings(built(FAULTS), name, "run", status=0)[0] == []
    (finding,), _ = ascsim.findings("--shadow", built(FAULTS), name, "run", status=0)
    assert (finding["id"], finding["line"]) == ("rounding-error", fault_line(name))


def test_the_shadow_finds_little_error_in_a_wrong_formula(ascsim, built):
    (finding,), _ = ascsim.findings("--shadow", built(FAULTS), "WrongConstant", "run", status=0)
    assert float(re.search(r"relative (\S+) on average", finding["message"])[1]) < 1e-6


def test_the_shadow_is_refused_without_values(ascsim, built):
    done = ascsim("prof", "--shadow", "--no-values", built(FAULTS), "WrongCall", "run", status=2)
    assert "shadow needs values" in done.stderr


@pytest.mark.parametrize("blocks", [1, 31])
def test_the_shadow_of_a_long_launch_is_a_sample_that_tells_the_same(ascsim, built, blocks):
    def shadow(rounds):
        (finding,), _ = ascsim.findings("--shadow", built(FAULTS), "CoarseRsqrt", blocks, rounds)
        assert finding["line"] == fault_line("CoarseRsqrt")
        mean = float(re.search(r"relative (\S+) on average", finding["message"])[1])
        return mean, any("a sample" in note for note in finding["notes"])

    short, long = shadow(1), shadow(2000)
    assert (short[1], long[1]) == (False, True)
    assert long[0] == pytest.approx(short[0], rel=0.25)
