use std::process::ExitCode;

fn main() -> ExitCode {
    tablesight::cli::main()
}
