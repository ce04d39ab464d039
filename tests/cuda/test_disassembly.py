"""What can be read off the compiled kernels without a GPU."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("OGIVE_BUILD_DIR", Path(__file__).parents[2] / "build"))
LIBRARY = BUILD / "lib/libogive.so"
ARCHITECTURES = ["sm_80", "sm_90"]
# Six forms of precise in four types. In three types: six of each GELU form, four of silu, and
# two of erf and of gelu-quick. Then linear-gelu's activation: precise in four, each GELU in three.
KERNELS = 6 * 4 + 3 * (6 + 6 + 4 + 2 + 2) + 4 + 3 * 2


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def cuobjdump():
    devices = json.loads(output_of(BUILD / "bin/ogive", "devices", "--json"))["devices"]
    if not any(device["name"] == "cuda" and device["built"] for device in devices):
        pytest.skip("this build has no CUDA back end")
    # NVIDIA's Python packages put their programs here.
    packaged = Path(sysconfig.get_path("platlib")).glob("nvidia/*/bin")
    path = os.pathsep.join([os.environ["PATH"], *map(str, packaged)])
    if not all(shutil.which(tool, path=path) for tool in ("cuobjdump", "nvdisasm")):
        pytest.skip("needs: pip install nvidia-cuda-cuobjdump nvidia-cuda-nvdisasm")
    return lambda *flags: output_of("cuobjdump", *flags, LIBRARY, env=os.environ | {"PATH": path})


def by_kernel(listing):
    """Split a listing into each kernel's part, under its demangled name."""
    _, *pieces = re.split(r"Function\s*:?\s*(_Z\w+)", listing)
    kernels = dict(zip(output_of("c++filt", *pieces[::2]).splitlines(), pieces[1::2], strict=True))
    assert len(kernels) == KERNELS
    return kernels


def test_the_library_holds_both_architectures_and_ptx(cuobjdump):
    images = re.findall(r"sm_\d+\.\w+", cuobjdump("--list-elf", "--list-ptx"))
    assert set(images) == {"sm_80.cubin", "sm_90.cubin", "sm_90.ptx"}


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_no_kernel_spills_and_the_plain_ones_can_fill_a_multiprocessor(cuobjdump, architecture):
    for name, text in by_kernel(cuobjdump("-res-usage", "-arch", architecture)).items():
        usage = {key: int(value) for key, value in re.findall(r"(REG|STACK|LOCAL):(\d+)", text)}
        assert usage["STACK"] == usage["LOCAL"] == 0, name
        if "Standard" in name and "Form)0" in name:
            assert usage["REG"] <= 65536 // 2048, name


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_operand_moves_sixteen_bytes_at_a_time(cuobjdump, architecture):
    # Packets loaded and stored by a thread, in the order of ogive::Form. Forward takes two.
    packets = [(2, 2), (2, 1), (2, 1), (2, 1), (3, 1), (3, 2)]
    for name, code in by_kernel(cuobjdump("-sass", "-arch", architecture)).items():
        form = re.search(r"Form\)(\d)", name)
        loads, stores = (2, 1) if "Activation" in name else packets[int(form[1])]
        assert len(re.findall(r"\bLDG\.E\S*\.128", code)) >= loads, name
        assert len(re.findall(r"\bSTG\.E\S*\.128", code)) >= stores, name
        if "Standard" in name:
            # A double literal or a division would bring these in, and halve the speed.
            assert not re.search(r"\b(DADD|DMUL|DFMA|FCHK|I2F)\b", code), name
