//! Keeps the C libraries' remarks off standard error. Our own messages say what went wrong, and what to do.

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};
use std::sync::Once;

use ffmpeg_next::ffi;
use opencv::core::LogLevel;

thread_local! {
    static LIBAV_LOGGED_AN_ERROR: Cell<bool> = const { Cell::new(false) };
}

/// Silences OpenCV, ffmpeg, libjpeg and libpng for good. Everything here that reads or writes a picture calls it.
pub fn silence_libraries() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let _ = opencv::core::set_log_level(LogLevel::LOG_LEVEL_SILENT);
        // SAFETY: the callback may be called on any thread, and reads none of its pointers.
        unsafe { ffi::av_log_set_callback(Some(note_libav_error)) };
        // This only fills in the texts of its errors.
        let _ = ffmpeg_next::init();
        #[cfg(any(all(target_os = "linux", target_env = "gnu"), target_os = "macos"))]
        divert_c_stderr();
    });
}

/// Whether libav has logged an error on this thread since the last call. Of some damage it gives no other sign.
pub(super) fn take_libav_error() -> bool {
    LIBAV_LOGGED_AN_ERROR.take()
}

/// `Arguments` is C's `va_list`, which is another type on each platform.
extern "C" fn note_libav_error<Arguments>(_: *mut c_void, level: c_int, _: *const c_char, _: Arguments) {
    if level <= ffi::AV_LOG_ERROR {
        LIBAV_LOGGED_AN_ERROR.set(true);
    }
}

/// Points C's `stderr` stream at nothing. Rust writes to the descriptor, which stays as it is.
#[cfg(any(all(target_os = "linux", target_env = "gnu"), target_os = "macos"))]
fn divert_c_stderr() {
    unsafe extern "C" {
        #[cfg_attr(target_os = "macos", link_name = "__stderrp")]
        static mut stderr: *mut libc::FILE;
    }
    // SAFETY: both arguments are C strings. In these C libraries `stderr` is an ordinary variable that programs may
    // set. Neither stream is ever closed, so whichever of the two a library has read stays valid.
    unsafe {
        let nothing = libc::fopen(c"/dev/null".as_ptr(), c"w".as_ptr());
        if !nothing.is_null() {
            stderr = nothing;
        }
    }
}

/// Runs `work` with the descriptor itself diverted, for the decoders that complain through C++'s `cerr`.
#[cfg(unix)]
pub(super) fn with_stderr_off<T>(work: impl FnOnce() -> T) -> T {
    use std::os::fd::{AsFd, AsRawFd};

    silence_libraries();
    // Other threads' messages wait for this lock, so none of ours is lost.
    let ours = std::io::stderr().lock();
    let (Ok(kept), Ok(nothing)) = (ours.as_fd().try_clone_to_owned(), std::fs::File::create("/dev/null")) else {
        return work();
    };
    // SAFETY: `dup2` is given open descriptors, and descriptor 2 stays open throughout.
    let point_at = |target: &dyn AsRawFd| unsafe { libc::dup2(target.as_raw_fd(), libc::STDERR_FILENO) };
    point_at(&nothing);
    let done = work();
    point_at(&kept);
    done
}

#[cfg(not(unix))]
pub(super) fn with_stderr_off<T>(work: impl FnOnce() -> T) -> T {
    silence_libraries();
    work()
}
