"""The commands' flags, output and exit statuses."""

import math
import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest


@pytest.mark.parametrize("device", ["cpu", "sim:910b", "sim:Ascend910B4", "sim:950"])
@pytest.mark.parametrize("dtype", ["f32", "f16", "bf16"])
def test_gen_run_verify(ogive, device, dtype):
    ogive("gen", "-o", "x.safetensors", "--shape", "33,1001", "--dtype", dtype, "--dist", "edges")
    for op in ["erf", "gelu", "gelu-tanh"]:
        run = ogive.json("run", op, "x.safetensors", "-o", "y.npy", "--device", device)
        assert run["findings"] == []
        assert ("modelled" in run) == (device != "cpu")
        if "modelled" in run:
            assert run["modelled"]["task_us"] > run["modelled"]["vec_us"] > 0
        assert ogive.json("verify", op, "x.safetensors", "y.npy")["elements"] == 33033


def test_verify_says_where_and_how_much(ogive):
    x = np.linspace(-1, 1, 12).reshape(3, 4)
    y = np.vectorize(math.erf)(x)
    y[2, 1] += 0.012
    np.save("x.npy", x)
    np.save("y.npy", y)
    report = ogive.json("verify", "erf", "x.npy", "y.npy", status=1)
    assert report["worst"]["absolute"]["position"] == [2, 1]
    assert report["worst"]["absolute"]["error"] == pytest.approx(0.012)
    assert report["mean_error"] == pytest.approx(0.001)
    assert report["share_outside"] == pytest.approx(1 / 12)
    assert "at [2, 1]" in ogive("verify", "erf", "x.npy", "y.npy", status=1).stdout
    ogive("verify", "erf", "x.npy", "y.npy", "--atol", "0.013")
    ogive("verify", "erf", "x.npy", "y.npy", "--rtol", "0.013", status=1)

    y[0, 0] = np.nan
    np.save("y.npy", y)
    report = ogive.json("verify", "erf", "x.npy", "y.npy", "--atol", "1", status=1)
    assert report["first_outside"]["got"] == "nan"
    np.save("y.npy", y.T)
    assert "(4, 3) but must have (3, 4)" in ogive.refusal("verify", "erf", "x.npy", "y.npy")


def test_verify_tells_the_tanh_form_from_gelu(ogive):
    ogive("gen", "-o", "x.npy", "--shape", "4096")
    ogive("run", "gelu-tanh", "x.npy", "-o", "y.npy")
    report = ogive.json("verify", "gelu", "x.npy", "y.npy", "--accuracy", "fast", status=1)
    assert report["worst"]["absolute"]["error"] == pytest.approx(4.7e-4, rel=0.02)


def test_gen_follows_its_seed_shape_and_distribution(ogive):
    def gen(*arguments):
        ogive("gen", "-o", "x.npy", "--shape", *arguments)
        return np.load("x.npy")

    normal = gen("100000", "--seed", "7")
    assert (normal.mean(), normal.std()) == pytest.approx((0, 1), abs=0.02)
    assert np.array_equal(normal, gen("100000", "--seed", "7"))
    assert not np.array_equal(normal, gen("100000", "--seed", "8"))
    uniform = gen("100000", "--dist", "uniform:-2,5e0")
    assert (uniform.min(), uniform.max()) == pytest.approx((-2, 5), abs=0.01)
    edges = gen("64", "--dist", "edges", "--dtype", "f16")
    assert {np.inf, -np.inf, 0, 65504} <= set(edges.tolist())
    for text in ["256,32", "256x32", "(256, 32)", "[256, 32]", "256，32", " 256 , 32 "]:
        assert gen(text).shape == (256, 32)
    assert gen("()").shape == ()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run relu x.npy -o y.npy", "choose from erf, gelu"),
        ("run gelu x.npy", "--output is required"),
        ("run gelu x.npy x.npy -o y.npy", "takes one input"),
        ("run geglu x.npy -o y.npy", "two inputs (gate, up)"),
        ("run gelu x.npy -o y.npy --device npu", "unknown device 'npu'"),
        ("run gelu x.npy -o y.npy --device sim:910z", "Ascend910B3"),
        ("run gelu x.npy -o y.npy --accuracy best", "fast, standard, precise"),
        ("run gelu x.npy -o y.npy --dtype f8", "f32, f16, bf16, f64"),
        ("run gelu x.npy -o y.npy --threads 0", "--threads"),
        ("run erf x.npy -o y.npy --approximate tanh", "GELU operators"),
        ("verify gelu x.npy", "then the output"),
        ("verify gelu x.npy x.npy --atol -1", "not negative"),
        ("verify gelu x.npy x.npy --atol 1 --accuracy fast", "excludes"),
        ("gen -o y.npy --shape 1,000,000", "separator of thousands"),
        ("sweep erf --stride 0100000", "octal"),
        ("log --log typo.jsonl", "no such trial log"),
        ("gen -o y.npy --shape 3,-1", "not a shape"),
        ("gen -o y.npy --shape 99999999999,99999999999", "limit of 2^56"),
        ("gen -o y.npy --shape 9999999,999999999", "its disk has"),
        ("gen -o y.npy --shape 3 --dist uniform:2,1", "LO <= HI"),
        ("gen -o y.npy --shape 3 --dist uniform:0,1e9 --dtype f16", "does not fit f16"),
        ("frobnicate", "frobnicate"),
    ],
)
def test_bad_usage_names_the_cause(ogive, arguments, cause):
    np.save("x.npy", np.ones(3, "f4"))
    assert cause in ogive.refusal(*arguments.split())
    assert cause in ogive.json(*arguments.split(), status=2)["error"]
    assert not Path("y.npy").exists()


@pytest.mark.parametrize(
    "command",
    ["sweep erf --kernel", "sweep erf --plot", "judge k.asc --op erf --against", "log --log"],
)
def test_an_empty_value_is_refused(ogive, command):
    assert "empty" in ogive.refusal(*command.split(), "")


def test_the_models_variables_are_shown_and_never_void_a_result(ogive, monkeypatch):
    np.save("x.npy", np.ones(3, "f4"))
    run = ["run", "gelu", "x.npy", "-o", "y.npy", "--device", "sim:910b"]
    assert (
        "ASCSIM_VALUES=0" in ogive(*run, env={**os.environ, "ASCSIM_VALUES": "0"}, status=2).stderr
    )
    assert not Path("y.npy").exists()
    monkeypatch.setenv("ASCSIM_MHZ", "900")
    result = ogive.json(*run, "--approximate", "tanh")
    assert (result["settings"], result["approximate"]) == ({"ASCSIM_MHZ": "900"}, "tanh")


def test_an_absent_device_or_tier_is_status_3(ogive):
    np.save("x.npy", np.ones(3, "f4"))
    run = ["run", "gelu", "x.npy", "-o", "y.npy", "--device"]
    devices = {device["name"]: device for device in ogive.json("devices")["devices"]}
    assert {"cpu", "cuda", "ascend", "sim:910b", "sim:950"} <= set(devices)
    for name, device in devices.items():
        ogive(*run, name, status=0 if device["available"] else 3)
    assert "precise" in ogive.refusal(*run, "sim:910b", "--accuracy", "precise", status=3)


def test_sweep_reports_every_input_and_draws_it(ogive):
    report = ogive.json("sweep", "erf", "--dtype", "f16", "--plot", "erf.svg")
    assert report["elements"] == 65536
    assert report["range"] == [-1, 1]
    assert 0.49 < report["worst"]["ulp"]["error"] <= 0.5
    assert {"x": "-inf", "got": -1, "want": -1, "ok": True} in report["special_values"]
    assert len(ElementTree.parse("erf.svg").findall("{*}polyline")) == 2
    strided = ogive.json(
        "sweep", "geglu", "--stride", "65537", "--second", "-2", "--device", "sim:910b"
    )
    assert strided["second_inputs"] == [-2]
    assert 65536 < strided["elements"] < 66000


def test_bench_marks_modelled_times(ogive):
    results = {row["device"]: row for row in ogive.json("bench", "--shape", "4096")["results"]}
    assert results["sim:910b"]["modelled"]
    assert not results["cpu"]["modelled"]
    assert results["cpu"]["copy_us"] > 0
