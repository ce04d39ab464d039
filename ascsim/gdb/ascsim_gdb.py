"""Teaches gdb about Ascend C on the model. `ascsim debug` loads it; so does `gdb -x` this file."""

import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gdb
import gdb.printing

HEADERS = Path(__file__).parent / "include"
# The index in debugger::memories, for the positions that are not in the Unified Buffer.
SPACE_OF = {"A1": 2, "B1": 2, "C1": 2, "TSCM": 2, "A2": 3, "B2": 4, "CO1": 5}
UNIFIED_BUFFER = 1
SHOWN_WITHOUT_A_SIZE = 8
NPY_MAGIC = b"\x93NUMPY"


def name_of(kind: gdb.Type) -> str:
    return str(kind.strip_typedefs().unqualified())


def decode_float16(kind: gdb.Type, data: bytes) -> float | None:
    if name_of(kind) == "ascsim::Float16<5>":
        return float(struct.unpack("<e", data)[0])
    if name_of(kind) == "ascsim::Float16<8>":
        return float(struct.unpack("<f", b"\0\0" + data)[0])
    return None


class Float16Printer:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        bits = int(self.value["bits_"]).to_bytes(2, "little")
        return f"{decode_float16(self.value.type, bits):.5g}"


class Tensor:
    """Where the elements of a LocalTensor, GlobalTensor or RegTensor lie. Also its printer."""

    def __init__(self, value: gdb.Value) -> None:
        if value.type.strip_typedefs().code == gdb.TYPE_CODE_REF:
            value = value.referenced_value()
        self.title = name_of(value.type).removeprefix("AscendC::")
        family = self.title.split("<")[0]
        if family not in ("LocalTensor", "GlobalTensor", "Reg::RegTensor"):
            raise gdb.GdbError(f"that is a {self.title}, not a tensor")
        self.element = value.type.strip_typedefs().template_argument(0)
        self.title = self.title.replace("ascsim::Float16<5> ", "half")
        self.title = self.title.replace("ascsim::Float16<8> ", "bfloat16_t")
        self.count: int | None
        if family == "GlobalTensor":
            self.address = int(value["view_"]["address"])
            self.count = int(value["size_"]) or None
        elif family == "LocalTensor":
            view = value["view_"]
            position = str(view["position"]).split("::")[-1]
            memories = gdb.parse_and_eval("'ascsim::debugger::memories'._M_elems")
            base = int(memories[SPACE_OF.get(position, UNIFIED_BUFFER)])
            self.address = base + int(view["address"]) if base and int(view["limit"]) else 0
            self.count = int(view["bytes"]) // self.element.sizeof
            self.title += f" in {position} at {int(view['address'])}"
        else:
            data = value["reg"][0]["bytes"]
            # A pair of registers holds the halves of its elements apart.
            is_single = value["reg"].type.range()[1] == 0
            self.address = int(data.address or 0) if is_single else 0
            self.count = data.type.sizeof // self.element.sizeof

    def at(self, index: int) -> gdb.Value:
        return (gdb.Value(self.address).cast(self.element.pointer()) + index).dereference()

    def to_string(self) -> str:
        if not self.address:
            return f"{self.title} with no elements to show"
        return f"{self.title} of {'unstated size' if self.count is None else self.count}"

    def children(self) -> Iterator[tuple[str, gdb.Value | int]]:
        count = SHOWN_WITHOUT_A_SIZE if self.count is None else self.count
        for index in range(count if self.address else 0):
            element = self.at(index)
            yield f"[{index}]", int(element) if self.element.sizeof == 1 else element

    def display_hint(self) -> str:
        return "array"


class Slice(gdb.Function):
    """$slice(TENSOR, FIRST, COUNT): those elements, as an array."""

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        tensor, first, count = arguments
        found = Tensor(tensor)
        return found.at(int(first)).cast(found.element.array(int(count) - 1))


class SaveTensor(gdb.Command):
    """Writes a tensor as a NumPy file: save-tensor TENSOR FILE.npy [COUNT].
    bfloat16 is widened to float32."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            self.save(gdb.string_to_argv(argument))
        except (OSError, gdb.error) as error:
            raise gdb.GdbError(str(error)) from error

    def save(self, words: list[str]) -> None:
        if len(words) not in (2, 3) or not words[1].endswith(".npy"):
            raise gdb.GdbError("usage: save-tensor TENSOR FILE.npy [COUNT]")
        tensor, path = Tensor(gdb.parse_and_eval(words[0])), Path(words[1])
        count = int(gdb.parse_and_eval(words[2])) if len(words) == 3 else tensor.count
        if not tensor.address:
            raise gdb.GdbError(f"{words[0]} has no elements to save")
        if count is None or count < 0:
            raise gdb.GdbError(f"say how many elements of {words[0]} to save, after the file")
        size = tensor.element.sizeof
        data = bytes(gdb.selected_inferior().read_memory(tensor.address, count * size))
        element = tensor.element.strip_typedefs()
        if name_of(element) == "ascsim::Float16<8>":
            kind, data = "f4", b"".join(b"\0\0" + data[i : i + 2] for i in range(0, len(data), 2))
        elif name_of(element) == "ascsim::Float16<5>" or element.code == gdb.TYPE_CODE_FLT:
            kind = f"f{size}"
        elif element.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL):
            kind = f"{'i' if element.is_signed else 'u'}{size}"
        else:
            raise gdb.GdbError(f"NumPy has no type for {name_of(element)}")
        header = f"{{'descr': '<{kind}', 'fortran_order': False, 'shape': ({count},), }}"
        header = header.ljust(117) + "\n"  # The data starts at a multiple of 64.
        if path.exists() and not path.read_bytes().startswith(NPY_MAGIC):
            raise gdb.GdbError(f"{path} is a file of another kind; choose another name")
        path.write_bytes(NPY_MAGIC + struct.pack("<BBH", 1, 0, 118) + header.encode() + data)
        print(f"{count} elements in {path}")


def frames() -> Iterator[gdb.Frame]:
    frame: gdb.Frame | None = gdb.newest_frame()
    while frame is not None:
        yield frame
        frame = frame.older()


def is_users(frame: gdb.Frame) -> bool:
    table = frame.find_sal().symtab
    if table is None or table.filename.endswith("model/debugger.cpp"):
        return False
    path = Path(table.fullname()).resolve()
    is_header = path.is_relative_to(HEADERS.resolve()) or path.is_relative_to("/usr/include")
    return path.exists() and not is_header


class OwnFrames:
    """Leaves the model's frames out of a backtrace. `bt -no-filters` has them all."""

    name, priority, enabled = "ascsim", 100, True

    def filter(self, iterator: Iterator[Any]) -> Iterator[Any]:
        return (frame for frame in iterator if is_users(frame.inferior_frame()))


class FindingStop(gdb.Breakpoint):
    """Stops once for each finding, and shows the user's own frame."""

    def __init__(self) -> None:
        super().__init__("ascsim::debugger::Stop", internal=True)
        self.silent = True
        self.seen: set[tuple[str, str, int]] = set()
        self.awaits_crash_report = False
        self.finding: tuple[str, int, str] | None = None
        gdb.events.stop.connect(self.show)
        gdb.events.exited.connect(lambda _: self.seen.clear())

    def stop(self) -> bool:
        frame = gdb.newest_frame()
        kind, file, text = (
            frame.read_var(name).string(errors="replace") for name in ("kind", "file", "text")
        )
        line = int(frame.read_var("line"))
        is_new = (kind, file, line) not in self.seen and not self.awaits_crash_report
        self.awaits_crash_report = not kind
        if kind:
            self.seen.add((kind, file, line))
        self.finding = (file, line, text) if is_new else None
        return is_new

    def show(self, _: gdb.StopEvent) -> None:
        if self.finding is None:
            return
        (file, line, text), self.finding = self.finding, None
        print(text, end="")
        own = [frame for frame in frames() if is_users(frame)]
        places = [(Path(f.find_sal().symtab.filename).name, f.find_sal().line) for f in own]
        if (Path(file).name, line) in places:
            own[places.index((Path(file).name, line))].select()
        elif own:
            own[0].select()
        if line and (Path(file).name, line) not in places:
            print("That line has already run. `run` again to stop there.")
            gdb.Breakpoint(source=file, line=line)
        gdb.execute("frame")


def keep_steps_out_of_our_headers() -> None:
    for root in {HEADERS, HEADERS.resolve()}:
        depths = {len(path.relative_to(root).parts) for path in root.rglob("*.h")}
        for depth in depths:
            pattern = os.path.join(root, *["*"] * depth)
            gdb.execute(f'skip -gfile "{pattern}"', to_string=True)
    gdb.execute("skip -rfunction ^std::", to_string=True)


printers = gdb.printing.RegexpCollectionPrettyPrinter("ascsim")
printers.add_printer("tensor", "^AscendC::(LocalTensor|GlobalTensor|Reg::RegTensor)<.*>$", Tensor)
printers.add_printer("float16", "^ascsim::Float16<.>$", Float16Printer)
gdb.printing.register_pretty_printer(None, printers, replace=True)
gdb.frame_filters["ascsim"] = OwnFrames()
Slice("slice")
SaveTensor("save-tensor", gdb.COMMAND_DATA, gdb.COMPLETE_SYMBOL)
keep_steps_out_of_our_headers()
# The model uses these signals itself, and calls Stop if a kernel is to blame.
gdb.execute("handle SIGSEGV SIGBUS SIGFPE SIGILL SIGXCPU nostop noprint pass", to_string=True)
gdb.execute("handle SIGABRT nostop print pass", to_string=True)
gdb.execute("set breakpoint pending on")
gdb.execute("set print thread-events off")
FindingStop()
