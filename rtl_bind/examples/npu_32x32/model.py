"""The NPU with 32 x 32 weights. Its row and column take five bits each, which leaves 12 of data."""

from operator import mul

from lockstep import Model, Operand, Space, instruction

SIZE = 32
COMMAND = 0x3FF
ROW, COLUMN, DATA = Operand(14, 10), Operand(19, 15), Operand(31, 20, "signed")


def command(number: int) -> int:
    return number << 7 | 0x6B


class WideNpu(Model):
    # The bundled probe attaches by this name, and reports these spaces in this order.
    name = "npu"

    weight = Space(16, {"bank": 2, "row": SIZE, "column": SIZE}, signed=True)
    activation = Space(16, {"column": SIZE}, signed=True)
    bank = Space(8, group="mode")
    precision = Space(8, group="mode")
    acc = Space(48, {"row": SIZE}, signed=True)
    result = Space(32, {"lane": SIZE}, signed=True, use="output")

    def widen(self, data: int) -> int:
        return data if self.precision[0] else (data & 0xFF ^ 0x80) - 0x80

    def products(self) -> list[int]:
        bank, activations = self.bank[0], self.activation[:]
        return [sum(map(mul, self.weight[bank, row, :], activations)) for row in range(SIZE)]

    @instruction(command(0), COMMAND, weight=24, row=ROW, col=COLUMN, data=DATA)
    def load_w(self, row: int, col: int, data: int) -> None:
        self.weight[1 - self.bank[0], row, col] = self.widen(data)

    @instruction(command(1), COMMAND, weight=8, col=COLUMN, data=DATA)
    def load_a(self, col: int, data: int) -> None:
        self.activation[col] = self.widen(data)

    @instruction(command(2), COMMAND)
    def compute(self) -> None:
        self.acc[:] = self.result[:] = self.products()

    @instruction(command(3), COMMAND)
    def compute_acc(self) -> None:
        self.acc[:] = self.result[:] = [a + b for a, b in zip(self.acc, self.products())]

    @instruction(command(4), COMMAND)
    def swap(self) -> None:
        self.bank[0] ^= 1

    @instruction(command(5), COMMAND, precision=Operand(10, 10, choices=("int8", "int16")))
    def set_prec(self, precision: int) -> None:
        self.precision[0] = precision

    @instruction(command(7), COMMAND)
    def nop(self) -> None:
        pass

    @instruction(0, mask=0, weight=0)
    def unknown(self) -> None:
        """The NPU takes any other word, and does nothing."""
