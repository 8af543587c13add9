#!/usr/bin/env bash
# A user's model in Python, with no design: the interface, and each way in which a model goes wrong.
source scripts/test_lib.sh
cd "$SCRATCH" || exit

# model_with: writes model.py, whose class ends with the lines on standard input.
model_with() {
    {
        echo 'from lockstep import *'
        echo 'class Tiny(Model):'
        echo '    cells = Space(12, {"row": 2, "column": 3}, signed=True)'
        sed 's/^/    /'
    } >model.py
}

# program WORD...
program() {
    rm -rf case
    mkdir case
    printf '%s\n' "$@" >case/prog_0.hex
}

run_model() { "$LOCKSTEP" model case --reference model.py "$@"; }

# expect_listing: the effects are those on standard input, a semicolon for each line's end.
expect_listing() {
    expect_exit 0 run_model --effects 0 "$@"
    diff <(paste -sd';' out) -
}

spaces_and_a_step_suffice() {
    model_with <<'PY'
def step(self, word):
    self.cells[1, word & 1] += word
    self.cells[0, :] = self.cells[3:6]
PY
    program 801 2
    expect_exit 0 run_model --effects 0
    diff <(grep -v '^I' out | paste -sd';') - <<<'cells 4 -2047;cells 0 0 -2047 0;cells 3 2;cells 0 2 -2047 0'
    printf '%s\n' '# lockstep events 1' '1 0 begin' '2 0 issue 0 0 00000801' '2 0 start 0 0' \
        '3 0 cells 4 801' '3 0 cells 0 0 801 0' '3 0 done 0' '4 0 issue 1 1 00000002' \
        '4 0 start 1 0' '5 0 cells 3 2' '5 0 cells 0 2 801 0' '5 0 done 1' '6 0 halt' '99 0 end' >log
    expect_exit 0 "$LOCKSTEP" check case --events log --reference model.py
    sed -i 's/cells 3 2/cells 3 4/' log
    expect_exit 1 "$LOCKSTEP" check case --events log --reference model.py --json --trace bug.trace
    expect_json '.divergence | .index == 1 and .location == {"row": 1, "column": 0}'
    echo 'open("ran", "w")' >>model.py
    expect_exit 0 "$LOCKSTEP" show bug.trace
    [ ! -e ran ]
}

tables_jumps_keys_and_resets() {
    model_with <<'PY'
keys = {"DEPTH": Key(2, minimum=1), "DOUBLE": Key(False)}
stack = Space(64, "DEPTH")
def reset(self):
    self.cells[0] = 2
@instruction(1, 0xF, by=Operand(15, 8, "signed"))
def add(self, by):
    self.stack[len(self.stack) - 1] += by << self.config["DOUBLE"]
@instruction(2, 0xF, to=Operand(7, 4))
def while_(self, to):
    self.cells[0] -= 1
    if self.cells[0]:
        self.jump(to)
@instruction(3, 0xF, halts=True)
def stop(self):
    pass
PY
    program
    rm case/prog_0.hex
    printf '%s\n' 'ADD by=3' 'WHILE to=0' STOP 'ADD by=1' >case/prog_0.s
    expect_listing --set DEPTH=5 --set DOUBLE=on <<<'I 0 0 ADD;stack 4 6;I 1 1 WHILE;cells 0 1;I 2 0 ADD;stack 4 12;I 3 1 WHILE;cells 0 0;I 4 2 STOP'
    program 1 1 f
    expect_exit 2 run_model --json
    expect_json '.verdict == "illegal" and .fault.index == 2'
}

an_extension_wraps_the_built_in_step() {
    cat >model.py <<'PY'
from lockstep import Model, Space
class Counting(Model):
    extends = "npu"
    swaps = Space(8)
    def step(self, word):
        before = self.bank[0]
        super().step(word)
        self.swaps[0] += self.spaces["bank"][0] != before
PY
    program 26b 3eb 26b
    expect_listing <<<'I 0 0 SWAP;bank 0 1;swaps 0 1;I 1 1 NOP;swaps 0 1;I 2 2 SWAP;bank 0 0;swaps 0 2'
}

prints_and_siblings() {
    mkdir -p 'my models'
    echo 'AMOUNT = 5' >'my models/amounts.py'
    model_with <<'PY'
def step(self, word):
    import amounts
    print("hello", amounts.AMOUNT)
PY
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' model.py; } >'my models/struct.PY'
    program 0
    expect_exit 0 "$LOCKSTEP" model case --reference 'my models/struct.PY' --json
    expect_json '.verdict == "pass"'
    grep -qx 'hello 5' err
    [ ! -e 'my models/__pycache__' ]
}

# fails_with PATTERN STATEMENT: which the second instruction executes.
fails_with() {
    model_with <<PY
out = Space(8, use="output")
def step(self, word):
    import os, signal, sys
    if word:
        $2
PY
    program 0 1 0
    LOCKSTEP_MODEL_TIMEOUT=${limit:-60} expect_exit 2 run_model --json
    # shellcheck disable=SC2016
    expect_json --arg wanted "$1" '.verdict == "error" and (.message | test($wanted; "p"))'
}

hangs() { limit=1 fails_with "$@"; }

# refuses PATTERN: the class of standard input.
refuses() {
    model_with
    program 0
    expect_exit 2 run_model
    expect_text "$1"
}

what_cannot_be_loaded() {
    refuses 'SyntaxError' <<<'def step(self, word) pass'
    refuses "No module named 'absent'" <<<'import absent'
    refuses 'no step\(\) and no @instruction' <<<''
    refuses "call yours 'pc_'" <<<'pc = Space(8)'
    refuses 'high bit first' <<<'x = Operand(3, 7)'
    refuses 'from 1 to 64 bits' <<<$'x = Space(65)\ndef step(self, word): pass'
    refuses 'model.py.*ZeroDivisionError' <<<$'def __init__(self): 1 / 0\ndef step(self, word): pass'
    : >model.py
    expect_exit 2 run_model
    expect_text 'one class that derives from lockstep.Model, but has none'
    LOCKSTEP_PYTHON=./absent expect_exit 2 run_model
    expect_text 'cannot run ./absent.*LOCKSTEP_PYTHON'
    LOCKSTEP_PYTHON=false expect_exit 2 run_model
    expect_text 'could not start'
}

python_ends_with_lockstep() {
    model_with <<'PY'
def step(self, word):
    import os
    os.kill(os.getppid(), 9)
    sum(range(1 << 60))
PY
    program 0
    # The pipe closes only when Python has gone.
    { run_model --json 2>&1 || true; } | timeout 50 cat
}

a_model_of_its_own_needs_a_design() {
    model_with <<<'def step(self, word): self.cells[0] = word'
    program 00000001
    expect_exit 2 "$LOCKSTEP" run case --reference model.py
    expect_text 'no bundled design runs .* --dut'
    echo '{"reference": "model.py", "top": "t", "sources": ["t.sv"], "probes": ["t.sv"],
           "driver": "stream", "ports": {"clock": "clk", "idel": "idle"}}' >binding.json
    touch t.sv
    expect_exit 2 "$LOCKSTEP" run case --dut ./binding.json
    expect_text "binding.json.*no key 'idel'"
}

addresses_are_drawn_within_their_space() {
    model_with <<'END'
wide = Space(8, 200)
@instruction(0, 0xFF, at=Operand(23, 8, "address", space=1))
def poke(self, at): self.wide[at] = 1
END
    "$LOCKSTEP" gen --reference model.py --seed 1 --text -o drawn
    grep -qx 'POKE at=199' drawn/prog_0.s
}

check "a model of its own needs a design, whose ports are spelt right" a_model_of_its_own_needs_a_design
check "addresses are drawn within their space" addresses_are_drawn_within_their_space
check "spaces and a step suffice for model, check and show" spaces_and_a_step_suffice
check "a table, jumps, configuration keys and reset values" tables_jumps_keys_and_resets
check "an extension wraps the built-in step" an_extension_wraps_the_built_in_step
check "a model may print and import its siblings" prints_and_siblings
check "what cannot be loaded says why" what_cannot_be_loaded
check "an exception comes with its traceback and its instruction" \
    fails_with 'KeyError: 7.*model.py", line 8, in step.*at pc 1' '{}[7]'
check "a write past the end is an error" fails_with '6 is outside the space cells' 'self.cells[6] = 0'
check "an address does not wrap" fails_with '-1 is outside' 'self.cells[-1] = 0'
check "a column does not spill into the next row" fails_with 'outside' 'self.cells[0, 3] = 0'
check "a range is not clipped" fails_with 'outside' 'self.cells[4:7] = [0, 0, 0]'
check "a range is not resized" fails_with '1 values for 6' 'self.cells[:] = [0]'
check "a value is an integer" fails_with 'float' 'self.cells[0] = 0.5'
check "a space cannot be replaced" fails_with 'replaced its space self.cells' 'self.cells = [0] * 6'
check "an output cannot be read" fails_with 'out is an output' 'self.out[0]'
check "exit is an error" fails_with 'SystemExit' 'sys.exit(0)'
check "a crash of the interpreter is an error" fails_with 'process died' 'os.kill(os.getpid(), 9)'
check "a hang says where" hangs 'hung.*line 8, in step' 'while True: signal.pause()'
check "a hang that Python cannot interrupt is an error" \
    hangs 'hung in compiled code' 'signal.signal(signal.SIGALRM, signal.SIG_IGN); signal.pause()'
check "Python ends with lockstep, even in compiled code" python_ends_with_lockstep
