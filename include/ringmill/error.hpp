#pragma once

#include <stdexcept>

#include "ringmill/export.h"

namespace ringmill {

/// The base of everything that the library throws. Messages name the operation, the bad value and the limit.
class RINGMILL_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The caller can mend it: a bad argument, or a file that is missing, damaged or cannot be written.
class RINGMILL_API InputError : public Error {
public:
    using Error::Error;
};

/// A verification said no: the input is well formed, and false.
class RINGMILL_API Rejected : public Error {
public:
    using Error::Error;
};

/// Work ended early because the caller asked it to.
class RINGMILL_API Interrupted : public Error {
public:
    using Error::Error;
};

/// A driver call, a compilation or a kernel failed.
class RINGMILL_API DeviceError : public Error {
public:
    using Error::Error;
};

/// An allocation failed. The device stays usable.
class RINGMILL_API OutOfMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

}  // namespace ringmill
