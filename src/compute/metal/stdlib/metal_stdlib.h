// The macros of Metal's standard library, which the preprocessor is given. Its types and functions are always there.
#pragma once

#define METAL_FUNC inline
#define __HAVE_BFLOAT__ 1
#define __HAVE_SIMDGROUP__ 1
#define __HAVE_SIMDGROUP_MATRIX__ 1
#define __HAVE_SIMDGROUP_REDUCTION__ 1
#define __HAVE_QUADGROUP__ 1
#define __HAVE_ATOMIC_FLOAT__ 1
#define assert(condition) ((void)0)
#define NULL nullptr

#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 4294967295u
#define LONG_MAX 9223372036854775807l
#define LONG_MIN (-9223372036854775807l - 1)
#define ULONG_MAX 18446744073709551615ul
#define INT8_MAX SCHAR_MAX
#define INT8_MIN SCHAR_MIN
#define UINT8_MAX UCHAR_MAX
#define INT16_MAX SHRT_MAX
#define INT16_MIN SHRT_MIN
#define UINT16_MAX USHRT_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LONG_MAX
#define INT64_MIN LONG_MIN
#define UINT64_MAX ULONG_MAX

#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_EXP 128
#define FLT_MIN_EXP (-125)
#define FLT_RADIX 2
#define MAXFLOAT FLT_MAX
#define INFINITY (::metal::numeric_limits<float>::infinity())
#define HUGE_VALF INFINITY
#define NAN (::metal::numeric_limits<float>::quiet_NaN())
#define HALF_MAX 65504.0h
#define HALF_MIN 0x1p-14h
#define HALF_EPSILON 0x1p-10h
#define MAXHALF HALF_MAX
#define HUGE_VALH (::metal::numeric_limits<half>::infinity())
#define MAXBFLOAT (::metal::numeric_limits<bfloat>::max())
#define HUGE_VALBF (::metal::numeric_limits<bfloat>::infinity())

#define M_E_F 2.718281828459045f
#define M_E_H half(M_E_F)
#define M_LOG2E_F 1.442695040888963f
#define M_LOG2E_H half(M_LOG2E_F)
#define M_LOG10E_F 0.434294481903252f
#define M_LOG10E_H half(M_LOG10E_F)
#define M_LN2_F 0.693147180559945f
#define M_LN2_H half(M_LN2_F)
#define M_LN10_F 2.302585092994046f
#define M_LN10_H half(M_LN10_F)
#define M_PI_F 3.141592653589793f
#define M_PI_H half(M_PI_F)
#define M_PI_2_F 1.570796326794897f
#define M_PI_2_H half(M_PI_2_F)
#define M_PI_4_F 0.785398163397448f
#define M_PI_4_H half(M_PI_4_F)
#define M_1_PI_F 0.318309886183791f
#define M_1_PI_H half(M_1_PI_F)
#define M_2_PI_F 0.636619772367581f
#define M_2_PI_H half(M_2_PI_F)
#define M_2_SQRTPI_F 1.128379167095513f
#define M_2_SQRTPI_H half(M_2_SQRTPI_F)
#define M_SQRT2_F 1.414213562373095f
#define M_SQRT2_H half(M_SQRT2_F)
#define M_SQRT1_2_F 0.707106781186548f
#define M_SQRT1_2_H half(M_SQRT1_2_F)
