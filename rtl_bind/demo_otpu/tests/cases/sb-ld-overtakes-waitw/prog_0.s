VOP FILL dst=0 b_imm imm=1.0 cols=1024 # Keeps the WAITW from starting.
WAITW dst=0 src=0x100 eq value=1
LD dst=4096 src=0x200 words=1 # The host writes this word, and then the flag.
HALT
