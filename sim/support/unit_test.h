// cmocka, with the headers that it needs first. Its fail() macro gives way to the harness's
// function.
#ifndef SIM_SUPPORT_UNIT_TEST_H
#define SIM_SUPPORT_UNIT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), _fail(__FILE__, __LINE__))

#endif
