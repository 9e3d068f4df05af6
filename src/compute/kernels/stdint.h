// <stdint.h> and <cstdint> for users' CUDA kernels.
#pragma once

#define RINGMILL_INTEGER(bits, type)         \
    typedef signed type int##bits##_t;       \
    typedef unsigned type uint##bits##_t;    \
    namespace std {                          \
    using ::int##bits##_t, ::uint##bits##_t; \
    }
RINGMILL_INTEGER(8, char)
RINGMILL_INTEGER(16, short)
RINGMILL_INTEGER(32, int)
RINGMILL_INTEGER(64, long)
RINGMILL_INTEGER(ptr, long)
#undef RINGMILL_INTEGER

#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295u
#define INT64_MAX 9223372036854775807l
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ul
