"""Sharded tensors stay sharded, on two gloo ranks. Each rank runs this file as a script."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.torch
torch = pytest.importorskip("torch")

RANKS = 2


def check_rank(rank, rendezvous):
    import torch.distributed as dist
    from torch.distributed.tensor import Partial, Replicate, Shard, distribute_tensor
    from torch.distributed.tensor.debug import CommDebugMode

    import ogive.torch as ot

    dist.init_process_group("gloo", f"file://{rendezvous}", rank=rank, world_size=RANKS)
    mesh = dist.init_device_mesh("cpu", (RANKS,))
    gelu = torch.nn.functional.gelu
    patched = torch.nn.GELU()
    ot.patch(patched)
    torch.manual_seed(0)
    # Odd extents make the shards uneven.
    x, up, dy, bias = *torch.randn(3, 4, 5, 7), torch.randn(7)

    for placement in (Shard(0), Shard(1), Shard(2), Replicate()):
        splits_rows = placement in (Shard(0), Shard(1))
        bias_placement = Shard(0) if placement == Shard(2) else Replicate()
        for ours, theirs, inputs in [
            (ot.erf, torch.erf, [x]),
            (ot.gelu, gelu, [x]),
            (ot.GELU("tanh").forward, torch.nn.GELU("tanh"), [x]),
            (ot.geglu, lambda a, b: gelu(a) * b, [x, up]),
            (ot.swiglu, lambda a, b: torch.nn.functional.silu(a) * b, [x, up]),
            (patched.forward, gelu, [x]),
            (ot.bias_gelu, lambda a, b: gelu(a + b), [x, bias]),
        ]:
            whole = [tensor.clone().requires_grad_() for tensor in inputs]
            want = theirs(*whole)
            want = [want, *torch.autograd.grad(want, whole, dy)]

            given = [bias_placement if tensor is bias else placement for tensor in inputs]
            sharded = [
                distribute_tensor(tensor, mesh, [where]).requires_grad_()
                for tensor, where in zip(inputs, given, strict=True)
            ]
            sharded_dy = distribute_tensor(dy, mesh, [placement])
            with CommDebugMode() as traffic:
                y = ours(*sharded)
                got = [y, *torch.autograd.grad(y, sharded, sharded_dy)]
            assert traffic.get_total_counts() == 0, (ours, placement)

            if ours is ot.bias_gelu and splits_rows:
                given[1] = Partial()
            assert [tensor.placements[0] for tensor in got] == [placement, *given]
            torch.testing.assert_close([tensor.full_tensor() for tensor in got], want)

    # GELU is not linear, so a pending sum has to be finished first.
    partial = dist.tensor.DTensor.from_local(x, mesh, [Partial()])
    with CommDebugMode() as traffic:
        y = ot.gelu(partial)
    assert traffic.get_total_counts() == 1
    torch.testing.assert_close(y.full_tensor(), gelu(RANKS * x))
    dist.barrier()
    dist.destroy_process_group()


def test_sharded_tensors_need_no_communication(tmp_path):
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    ranks = [
        subprocess.Popen([sys.executable, __file__, str(rank), tmp_path / "store"], env=environment)
        for rank in range(RANKS)
    ]
    try:
        assert [rank.wait(300) for rank in ranks] == [0] * RANKS
    finally:
        for rank in ranks:
            rank.kill()


if __name__ == "__main__":
    check_rank(int(sys.argv[1]), sys.argv[2])
    # DTensor's caches keep gloo's threads alive, and one that frees its last tensor while the
    # interpreter shuts down can abort the process.
    os._exit(0)
