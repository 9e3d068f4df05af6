#pragma once

#include <stdexcept>

namespace ringmill {

/// The base of everything that the library throws. Messages name the operation, the bad value and the limit.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The caller can mend it: a bad argument, or a file that is missing, damaged or cannot be written.
class InputError : public Error {
public:
    using Error::Error;
};

/// A verification said no: the input is well formed, and false.
class Rejected : public Error {
public:
    using Error::Error;
};

/// Work ended early because the caller asked it to.
class Interrupted : public Error {
public:
    using Error::Error;
};

/// A driver call, a compilation or a kernel failed.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// An allocation failed. The device stays usable.
class OutOfMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

}  // namespace ringmill
