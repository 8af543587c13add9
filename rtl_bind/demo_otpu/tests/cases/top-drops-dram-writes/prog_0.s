VOP FILL dst=0 imm=1.0 b_imm cols=8
ST dst=0x2000 src=0 words=8
HALT
