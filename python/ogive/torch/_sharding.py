"""Tells DTensor that the operators work on any shard as it is."""

from __future__ import annotations

from functools import partial
from typing import Any

from torch.distributed.tensor import Partial, Replicate, Shard
from torch.distributed.tensor.experimental import register_sharding

from ogive import _core
from ogive.torch._library import OVERLOADS
from ogive.torch._table import TABLE


def _placements(op: _core.Operator, *args: Any) -> list[tuple[list[Any], list[Any]]]:
    """Return each (outputs' placements, arguments' placements) that needs no communication."""
    options = [None] * (len(args) - len(op.inputs))

    def choice(whole: Any, bias: Any, dbias: Any) -> tuple[list[Any], list[Any]]:
        return (
            [dbias if name in op.rows else whole for name in op.outputs],
            [bias if name in op.rows else whole for name in op.inputs] + options,
        )

    last = args[0].ndim - 1
    return [choice(Replicate(), Replicate(), Replicate())] + [
        # A rank that holds some of the rows holds part of dbias's sum.
        choice(Shard(axis), *((Shard(0), Shard(0)) if axis == last else (Replicate(), Partial())))
        for axis in range(last + 1)
    ]


for _name, _op in TABLE.items():
    register_sharding(OVERLOADS[_name])(partial(_placements, _op))
