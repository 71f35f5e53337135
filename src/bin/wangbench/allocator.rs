//! Keeps the allocator of the GNU C library from wasting a limited address space.

/// Under `ulimit -v`, makes all threads allocate from one arena. It must be called before a thread is started.
///
/// By default each thread reserves 64 MiB of addresses for an arena of its own. If that fails, the thread maps whole pages
/// for every small block. Those blocks then take far more than was claimed for them, and the process aborts where it
/// should have refused the work.
pub fn fit_to_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};

        if getrlimit(Resource::RLIMIT_AS).is_ok_and(|(limit, _)| limit != RLIM_INFINITY) {
            // SAFETY: this only sets a parameter of the allocator, and no other thread is running yet.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
        }
    }
}
