LOOP count=100 body=1
NOP
LD dst=0 src=0 words=8 # Slice 0 has no response left.
HALT
