LD dst=0 src=0 words=1024
VOP FILL dst=2048 b_imm imm=1.0 cols=1024 # It writes in every cycle while the LD runs.
HALT
