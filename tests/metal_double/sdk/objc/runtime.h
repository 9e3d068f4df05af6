// As much of Apple's SDK as metal-cpp names. Most of the other headers here only include this.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#define __MAC_OS_X_VERSION_MIN_REQUIRED 140000
#define TARGET_OS_OSX 1
using dispatch_data_t = struct dispatch_data*;
using dispatch_queue_t = struct dispatch_queue*;
using kern_return_t = int;
using task_id_token_t = unsigned;

struct objc_object {};
using id = objc_object*;
using SEL = const struct objc_selector*;

extern "C" {
void* objc_lookUpClass(const char* name);
void* objc_getProtocol(const char* name);
SEL sel_registerName(const char* name);
void objc_msgSend();
void objc_msgSend_fpret();
void objc_msgSend_stret();
}
