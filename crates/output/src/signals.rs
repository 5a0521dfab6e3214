//! Ctrl-C, SIGTERM and SIGHUP: they end the filming of a camera, and abandon any other work.

use std::ffi::c_int;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::low_level::emulate_default_handler;
use tokio::sync::Notify;

use crate::draft::drafts;

/// A closing terminal sends two signals, and people press Ctrl-C twice. Only a later one gives up on saving.
const TIME_TO_SAVE: Duration = Duration::from_secs(10);

static IS_AWAITED: AtomicBool = AtomicBool::new(false);
static STOP: Notify = Notify::const_new();

/// From now on a signal removes every draft before it ends the program. Call it once.
pub fn watch() -> io::Result<()> {
    let signals = signals()?;
    std::thread::spawn(move || {
        let mut first = None;
        for signal in signals {
            if IS_AWAITED.load(Ordering::SeqCst) && first.get_or_insert_with(Instant::now).elapsed() < TIME_TO_SAVE {
                STOP.notify_one();
            } else {
                abandon(signal);
            }
        }
    });
    Ok(())
}

/// For work that has no end of its own. Once this is awaited a signal only completes it, and the caller saves what it
/// has.
pub async fn stop_requested() {
    IS_AWAITED.store(true, Ordering::SeqCst);
    STOP.notified().await;
}

fn abandon(signal: c_int) {
    let drafts = drafts();
    for draft in drafts.iter() {
        let _ = std::fs::remove_file(draft);
    }
    if !drafts.is_empty() {
        let _ = writeln!(io::stderr(), "\ntablesight: interrupted, so the unfinished file was not kept.");
    }
    // Dying of the signal itself tells a shell to stop its loop too.
    let _ = emulate_default_handler(signal);
}

#[cfg(unix)]
fn signals() -> io::Result<impl Iterator<Item = c_int>> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // SAFETY: ignoring a signal installs no code. SIGHUP's handler is set just below, unless it was ignored already.
    let under_nohup = unsafe {
        // Passing a limit on a file's size is then an error like any other.
        libc::signal(SIGXFSZ, libc::SIG_IGN);
        libc::signal(SIGHUP, libc::SIG_IGN) == libc::SIG_IGN
    };
    let wanted: &[c_int] = if under_nohup { &[SIGINT, SIGTERM] } else { &[SIGINT, SIGTERM, SIGHUP] };
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    Ok(std::iter::from_fn(move || signals.forever().next()))
}

#[cfg(not(unix))]
fn signals() -> io::Result<impl Iterator<Item = c_int>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(std::iter::from_fn(move || runtime.block_on(tokio::signal::ctrl_c()).ok().map(|()| signal_hook::consts::SIGINT)))
}
