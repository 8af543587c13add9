# One instruction for each probe point. A second run gives the same events as the first.
LI rd=r1 value=64
WAITW dst=200 src=0x100 compare=eq value=5 poll=4
RLD rd=r2 src=200 raw
ADDI rd=r3 value=r8+1
LD dst=0 src=0x0 words=32
QACT src=0 rows=1 kb=1 ab=0 srs=32 dup
MM format=int8 out=100 weights=0x0 m=2 n=3 kb=1 ab=0 ors=4 rs=32 unit
VOP function=ADD dst=300 a=0 bmode=b_imm imm=1.5 rows=1 cols=10
QST dst=0x400 scales=0x500 src=0 rows=1 kb=1 srs=32 drs=32 step=1
GATHER dst=400 src=300 rows=1 cols=4
ST dst=0x600 src=100 words=3
HALT
