VOP FILL dst=0 b_imm imm=1.0 cols=32
ST dst=0 src=0 words=8
QACT src=0 kb=1
VOP FILL dst=102 b_imm imm=2.0 cols=1 # The last writer of the first word that is wrong.
MM int8 out=103 weights=0 n=1 kb=1 unit
HALT
