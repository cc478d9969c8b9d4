//! Makes the allocator return large freed blocks to the operating system.

/// Fixes the size from which glibc gives a block its own mapping. By default that threshold rises
/// to 32 MB as blocks are freed, and a tenth of the server's memory then stays in freed blocks.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc has no other interface for this setting")]
pub fn configure_allocator() {
    use std::ffi::c_int;

    const M_MMAP_THRESHOLD: c_int = -3;
    const THRESHOLD_BYTES: c_int = 128 << 10;
    // SAFETY: this is the signature in `malloc.h`, and glibc validates both arguments.
    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
    mallopt(M_MMAP_THRESHOLD, THRESHOLD_BYTES);
}

/// Other allocators have no such threshold.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn configure_allocator() {}
