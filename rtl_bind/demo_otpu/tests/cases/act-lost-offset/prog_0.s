VOP FILL dst=0 b_imm imm=8.0 cols=24
VOP FILL dst=24 b_imm imm=1.0 cols=8
QACT src=0 kb=1 # The last quarter's offset is 3.
HALT
