"""The NPU with RELU as command 110: each negative accumulator becomes zero."""

from lockstep import Model, Space, instruction


class ReluNpu(Model):
    extends = "npu"

    acc: Space

    @instruction(0b110_1101011, mask=0x3FF)
    def relu(self) -> None:
        self.acc[:] = [max(value, 0) for value in self.acc]
