LD dst=0 src=0 words=8
HALT
