#!/bin/bash
# Usage: man_page.sh LOCKSTEP. Prints lockstep(1), made from that command's own --help.
set -euo pipefail
lockstep=$1

# Reads --help with one paragraph or option a line.
help_to_roff() {
    sed -E -e 's/\\/\\e/g; s/-/\\-/g; s/`/\\(ga/g' -e "s/'/\\\\(aq/g; s/^\./\\\\\&./" | awk '
        /^Usage:/ { sub(/^Usage: /, ""); print ".B " $0 "\n.PP"; next }
        /^Examples?:/ { print ".PP\n" $0 "\n.EX"; example = 1; next }
        example { print; next }
        /^ +\\-/ {
            sub(/^ +/, ""); gap = index($0, "  ")
            name = gap ? substr($0, 1, gap - 1) : $0; text = gap ? substr($0, gap) : ""
            sub(/^ +/, "", text); print ".TP\n.B " name; if (text) print text; next
        }
        /^$/ { gap_before = 1; next }
        { sub(/^ +/, ""); if (gap_before) print ".PP"; gap_before = 0; print }
        END { if (example) print ".EE" }'
}

cat <<ROFF
.TH LOCKSTEP 1 "" "$("$lockstep" --version)" "User Commands"
.SH NAME
lockstep \- check accelerator RTL against a C reference model, instruction by instruction
.SH SYNOPSIS
.B lockstep
.I COMMAND
.RI [ OPTION ...]
.SH COMMANDS
ROFF
for command in $("$lockstep" --help | awk '/^  [a-z]+  +[A-Z]/ { print $1 }'); do
    echo ".SS $command"
    ARGP_HELP_FMT=rmargin=2000,opt-doc-col=60 "$lockstep" "$command" --help |
        grep -v '^Mandatory or optional' | help_to_roff
done
cat <<'ROFF'
.SH EXIT STATUS
.TP
.B 0
The run passed, or the command did its job.
.TP
.B 1
The RTL diverged from the model.
.TP
.B 2
Bad input or usage, or an illegal, unsupported or incomplete run.
.TP
.B 125
The design would not build.
.TP
.B 128
With --git-bisect, a problem that no commit can mend.
.SH ENVIRONMENT
.TP
.BR VERILATOR ", " CXX
The programs that build designs; by default verilator and g++.
.TP
.B LOCKSTEP_CACHE
Where built designs are kept; by default lockstep in $XDG_CACHE_HOME or ~/.cache.
.PP
The manual's reference/commands.md lists the other variables.
.SH SEE ALSO
.BR verilator (1),
and the manual in share/doc/lockstep.
ROFF
