"""Each finding has a tiny wrong kernel and a right twin.

A comment `// SEVERITY ID: WORDS` gives what the next line of code must raise. It belongs to the
kernel that it stands in, or to the one that `ID in NAME` names.
"""

import csv
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
BUILDS = {
    "synchronisation.asc": (2201,),
    "without_auto_sync.asc": (2201, "--cce-auto-sync=off"),
    "memory.asc": (2201,),
    "data_cache.asc": (2201,),
    "global_flags.asc": (2201,),
    "state.asc": (2201,),
    "harmless.asc": (2201,),
    "registers.asc": (3510,),
    "cube.asc": (2201, "-DMIXED"),
    "cube_to_unified.asc": (3510, "-DMIXED"),
}
CONTRACT_IDS = {
    *("race", "deadlock", "flag-misuse", "queue-misuse", "misaligned", "out-of-bounds"),
    *("ub-overflow", "truncated-copy", "uninitialized", "overlap", "core-conflict"),
    *("unwritten-output", "unsupported-on-chip", "not-modelled"),
    *("cache-coherence", "leftover-state", "narrowing"),
}


def expectations():
    for source in BUILDS:
        lines = (HERE / source).read_text().splitlines()
        kernel = None
        for index, line in enumerate(lines):
            if start := re.match(r"\w*TWINS\((\w+)", line):
                kernel = start[1]
            if mark := re.search(r"// (error|warning) ([a-z-]+)(?: in (\w+))?: (.*)", line):
                code = next(i for i in range(index, len(lines)) if "//" not in lines[i])
                wanted = {"severity": mark[1], "id": mark[2], "line": code + 1}
                name = mark[3] or kernel
                yield pytest.param(source, name, wanted, mark[4], id=name)


CASES = list(expectations())


def test_every_id_of_the_contract_and_every_kernel_has_a_case():
    assert {case.values[2]["id"] for case in CASES} >= CONTRACT_IDS
    assert len(CASES) == sum((HERE / source).read_text().count("TWINS(") for source in BUILDS)


@pytest.mark.parametrize(("source", "kernel", "wanted", "words"), CASES)
def test_the_wrong_twin_is_caught_and_the_right_one_is_not(
    ascsim, built, source, kernel, wanted, words
):
    arch, *flags = BUILDS[source]
    program = built(HERE / source, *flags, arch=arch)
    found, done = ascsim.findings("--time-limit", 0.5, program, kernel, "wrong")
    matching = [finding for finding in found if finding.items() >= wanted.items()]
    assert len(matching) == 1, done.stderr
    assert words in matching[0]["message"]
    assert matching[0]["file"].endswith(source)
    if wanted["severity"] == "warning":
        assert all(finding["severity"] == "warning" for finding in found), done.stderr
    status = 3 if wanted["id"] == "not-modelled" else 1
    assert done.returncode == (status if wanted["severity"] == "error" else 0)

    found, done = ascsim.findings(program, kernel, "right")
    assert (found, done.returncode) == ([], 0), done.stderr


@pytest.mark.parametrize("kernel", ["VectorAfterVector", "ScalarAfterVector"])
def test_auto_sync_is_on_by_default(ascsim, built, kernel):
    assert ascsim.findings(built(HERE / "without_auto_sync.asc"), kernel, "wrong")[0] == []


def test_a_race_shows_both_sides_and_a_fix(ascsim, built):
    program = built(HERE / "synchronisation.asc")
    text = ascsim("run", program, "VectorReadsBeforeTheCopyEnds", "wrong", status=1).stderr
    assert re.search(r"read +by pipe V +\S*synchronisation.asc:7 +Muls", text)
    assert re.search(r"write +by pipe MTE2 +\S*synchronisation.asc:4 +DataCopy", text)
    assert re.search(r"fix: .*MTE2_V", text)


def test_a_race_names_the_queue_that_holds_another_pipe(ascsim, built):
    program = built(HERE / "synchronisation.asc")
    text = ascsim("run", program, "QueueOfTheWrongPosition", "wrong", status=1).stderr
    assert re.search(r"DeQue at synchronisation.asc:\d+ holds only pipe MTE3", text)
    assert re.search(r"fix: EnQue the tensor on a VECIN queue", text)


def test_a_mixed_kernel_is_profiled_core_by_core(ascsim, built):
    program = built(HERE / "cube.asc", "-DMIXED")
    text = ascsim("prof", "-o", "out", program, "SignalFollowsTheWrongPipe", "right").stdout
    assert "1 block on 1 of 24 cube and 2 of 48 vector cores" in text
    (launch,), cores = (
        list(csv.DictReader((ascsim.folder / "out" / name).read_text().splitlines()))
        for name in ("OpBasicInfo.csv", "PipeUtilization.csv")
    )
    assert (launch["Op Type"], launch["Block Dim"], launch["Mix Block Dim"]) == ("mix", "1", "2")
    assert [core["sub_block_id"] for core in cores] == ["cube0", "vector0", "vector1"]
    cube, vector, _ = cores
    assert cube["aiv_time(us)"] == vector["aic_cube_time(us)"] == "NA"
    assert float(cube["aic_cube_time(us)"]) > 0
    # The vector cores read what the cube core wrote, so they end after it.
    assert float(vector["aiv_time(us)"]) > float(cube["aic_time(us)"]) + 0.2
