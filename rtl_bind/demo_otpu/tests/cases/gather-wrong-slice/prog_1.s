VOP FILL dst=0 b_imm imm=2.0 cols=8
GATHER dst=100 src=0 cols=8 slice_stride=8
HALT
