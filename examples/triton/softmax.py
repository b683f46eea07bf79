"""Runs a Triton kernel once, for `twinkern record`. softmax.cu is its port."""

import torch
import triton
import triton.language as tl


@triton.jit  # type: ignore[misc]
def softmax(x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    offsets = tl.arange(0, BLOCK)
    inside = offsets < columns
    start = tl.program_id(0) * columns
    values = tl.load(x + start + offsets, mask=inside, other=-float("inf"))
    powers = tl.exp(values - tl.max(values, axis=0))
    tl.store(y + start + offsets, powers / tl.sum(powers, axis=0), mask=inside)


def main() -> None:
    rows, columns = 4096, 1000
    x = torch.randn(rows, columns, device="cuda")
    y = torch.empty_like(x)
    softmax[(rows,)](x, y, columns, BLOCK=triton.next_power_of_2(columns))
    print(f"the rows add up to {y.sum().item() / rows:.4f} on average")


if __name__ == "__main__":
    main()
