// As much of Apple's SDK as metal-cpp names. The other headers here only include this. zig has some of them.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#ifdef __APPLE__
#include <Availability.h>
#include <TargetConditionals.h>
#include <dispatch/dispatch.h>
#include <mach/mach.h>
#else
#define __MAC_OS_X_VERSION_MIN_REQUIRED 140000
#define TARGET_OS_OSX 1
using dispatch_data_t = struct dispatch_data*;
using dispatch_queue_t = struct dispatch_queue*;
using kern_return_t = int;
using task_id_token_t = unsigned;
#endif

struct objc_object {};
using id = objc_object*;
using SEL = const struct objc_selector*;
using CFTimeInterval = double;
using IOSurfaceRef = struct IOSurface*;

extern "C" {
void* objc_lookUpClass(const char* name);
void* objc_getProtocol(const char* name);
SEL sel_registerName(const char* name);
void objc_msgSend();
void objc_msgSend_fpret();
void objc_msgSend_stret();
}
