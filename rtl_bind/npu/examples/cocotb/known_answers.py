"""The NPU's two known answers, as ordinary cocotb tests that know nothing of lockstep."""

import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import RisingEdge

SIZE = 16
LOAD_W, LOAD_A, COMPUTE, COMPUTE_ACC, SWAP, SET_PREC = range(6)


async def send(dut, command, row=0, column=0, data=0):
    dut.npu_instruction.value = (data & 0xFF) << 18 | column << 14 | row << 10 | command << 7 | 0x6B
    dut.npu_valid.value = 1
    await RisingEdge(dut.clk)
    while not dut.npu_ready.value:
        await RisingEdge(dut.clk)
    dut.npu_valid.value = 0


async def start_in_int8(dut):
    Clock(dut.clk, 10, unit="ns").start()
    dut.rst_n.value = dut.npu_valid.value = dut.result_ready.value = 0
    for _ in range(2):
        await RisingEdge(dut.clk)
    dut.rst_n.value = 1
    await send(dut, SET_PREC)


async def multiply(dut, command, weights, activations):
    """Loads one tile, runs `command` on it, and takes the lanes under random backpressure."""
    for row in range(SIZE):
        for column in range(SIZE):
            await send(dut, LOAD_W, row, column, weights[row][column])
    await send(dut, SWAP)
    for column in range(SIZE):
        await send(dut, LOAD_A, column=column, data=activations[column])
    await send(dut, command)
    lanes = []
    while len(lanes) < SIZE:
        dut.result_ready.value = ready = random.getrandbits(1)
        await RisingEdge(dut.clk)
        if ready and dut.result_valid.value:
            lanes.append(dut.result_data.value.to_signed())
    await RisingEdge(dut.clk)  # The NPU is ready again, which is when the instruction retires.
    return lanes


def random_int8s(count):
    return [random.randint(-128, 127) for _ in range(count)]


@cocotb.test()
async def row_sums(dut):
    await start_in_int8(dut)
    lanes = await multiply(dut, COMPUTE, [[row + 1] * SIZE for row in range(SIZE)], [1] * SIZE)
    assert lanes == [SIZE * (row + 1) for row in range(SIZE)]


@cocotb.test()
async def dot_products_of_32_terms(dut):
    weights = [random_int8s(2 * SIZE) for _ in range(SIZE)]
    activations = random_int8s(2 * SIZE)
    await start_in_int8(dut)
    await multiply(dut, COMPUTE, [row[:SIZE] for row in weights], activations[:SIZE])
    lanes = await multiply(dut, COMPUTE_ACC, [row[SIZE:] for row in weights], activations[SIZE:])
    assert lanes == [sum(w * a for w, a in zip(row, activations)) for row in weights]
