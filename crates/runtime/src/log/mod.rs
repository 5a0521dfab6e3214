//! What is kept for finding out why something failed: camera events, the time that vision takes, and panics.
//!
//! Nothing that names a player, a file or a password may be logged.

mod file;
mod timings;

use std::panic::PanicHookInfo;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

pub use file::LogFile;
pub use timings::report_timings;

/// Sends this process's events and panics to the file, from now on. Call it once.
pub fn start(file: LogFile) {
    // A library's events could hold an address, with its password.
    let ours = Targets::new().with_target("tablesight", Level::INFO);
    let lines = tracing_subscriber::fmt::layer().with_writer(move || file.clone());
    let subscriber = tracing_subscriber::registry().with(ours).with(lines).with(timings::Stopwatch);
    let _ = tracing::subscriber::set_global_default(subscriber);
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!("{}", describe(panic));
        report(panic);
    }));
}

fn describe(panic: &PanicHookInfo) -> String {
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    format!("panicked at {place}: {}", before_any_quotation(panic.payload_as_str().unwrap_or_default()))
}

/// What a message quotes is data, which may be a name.
fn before_any_quotation(message: &str) -> &str {
    message.split(['"', '`', '\'', '\n']).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_logged_without_the_text_that_it_was_about() {
        let message = "byte index 3 is not a char boundary; it is inside 'ë' (bytes 2..4) of `Zoë`";
        assert_eq!(before_any_quotation(message), "byte index 3 is not a char boundary; it is inside ");
    }
}
