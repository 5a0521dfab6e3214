//! The `tablesight` program: its command line and its window.

mod cli;
mod demo;
mod window;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::main()
}
