//! From Rust, with no crates: a low-degree extension of the columns of a row-major trace.
//!
//!     rustc --edition 2021 extend.rs -L "$(pkg-config --variable=libdir ringmill)"

use std::ffi::{c_void, CStr, CString};
use std::mem::{size_of, size_of_val};
use std::os::raw::{c_char, c_int};
use std::ptr;

type Raw = *mut c_void;

/// `ringmill_data`.
#[repr(C)]
struct Data {
    size: usize,
    buffer: Raw,
    degree: u64,
    planar: u64,
    row_major: u64,
}

#[link(name = "ringmill")]
extern "C" {
    fn ringmill_last_error() -> *const c_char;
    fn ringmill_free(handle: Raw);
    fn ringmill_stream_new(options: *const c_void, stream: *mut Raw) -> c_int;
    fn ringmill_field_new(name: *const c_char, field: *mut Raw) -> c_int;
    fn ringmill_buffer_new(stream: Raw, bytes: usize, buffer: *mut Raw) -> c_int;
    fn ringmill_upload(stream: Raw, to: Raw, from: *const u32, bytes: usize) -> c_int;
    fn ringmill_download(stream: Raw, to: *mut u32, from: Raw, bytes: usize) -> c_int;
    fn ringmill_lde_new(stream: Raw, field: Raw, log_size: u32, log_factor: u32, options: *const c_void, plan: *mut Raw) -> c_int;
    fn ringmill_lde_extend(plan: Raw, stream: Raw, input: &Data, output: &Data) -> c_int;
}

fn check(status: c_int) -> Result<(), String> {
    match status {
        0 => Ok(()),
        _ => Err(unsafe { CStr::from_ptr(ringmill_last_error()) }.to_string_lossy().into_owned()),
    }
}

struct Handle(Raw);

impl Handle {
    fn new(make: impl FnOnce(*mut Raw) -> c_int) -> Result<Self, String> {
        let mut raw = ptr::null_mut();
        check(make(&mut raw)).map(|()| Handle(raw))
    }

    /// The struct stops after the last field that is used: those that follow are then at their defaults.
    fn as_rows(&self) -> Data {
        Data { size: size_of::<Data>(), buffer: self.0, degree: 1, planar: 0, row_major: 1 }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        unsafe { ringmill_free(self.0) }
    }
}

fn main() -> Result<(), String> {
    const P: u32 = 2013265921;
    // Two columns, at 1 and at -1: the constant 5, and f(x) = x.
    let trace = [5, 1, 5, P - 1];
    let mut extended = [0u32; 8];

    let name = CString::new("babybear").unwrap();
    let stream = Handle::new(|out| unsafe { ringmill_stream_new(ptr::null(), out) })?;
    let field = Handle::new(|out| unsafe { ringmill_field_new(name.as_ptr(), out) })?;
    let plan = Handle::new(|out| unsafe { ringmill_lde_new(stream.0, field.0, 1, 1, ptr::null(), out) })?;
    let input = Handle::new(|out| unsafe { ringmill_buffer_new(stream.0, size_of_val(&trace), out) })?;
    let output = Handle::new(|out| unsafe { ringmill_buffer_new(stream.0, size_of_val(&extended), out) })?;
    unsafe {
        check(ringmill_upload(stream.0, input.0, trace.as_ptr(), size_of_val(&trace)))?;
        check(ringmill_lde_extend(plan.0, stream.0, &input.as_rows(), &output.as_rows()))?;
        check(ringmill_download(stream.0, extended.as_mut_ptr(), output.0, size_of_val(&extended)))?;
    }

    // The coset starts at the generator, 31, and has -31 half way.
    println!("{extended:?}");
    assert_eq!((&extended[..2], &extended[4..6]), (&[5, 31][..], &[5, P - 31][..]));
    Ok(())
}
