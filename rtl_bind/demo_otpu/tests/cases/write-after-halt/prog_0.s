VOP FILL dst=0 b_imm imm=1.0 cols=8
BAR # The last instruction of the unit that writes.
HALT
