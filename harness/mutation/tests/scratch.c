// NOLINTNEXTLINE(bugprone-suspicious-include): a test links only the files of its own folder.
#include "harness/design/tests/scratch.c"
