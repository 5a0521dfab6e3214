//! The command line: one module for each command, each with its `Args` and a `run`.

/// Takes the place of the standard macro in every command, since that one panics once standard error is closed.
macro_rules! eprintln {
    ($($words:tt)*) => {{
        let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", format_args!($($words)*)));
    }};
}

mod advise;
mod cameras;
mod convert;
mod demo;
mod detect;
mod doctor;
mod game_flags;
mod help_files;
mod kit;
mod lens;
mod measure;
mod odds;
mod passwords;
mod phone_flags;
mod play;
mod progress;
mod referee;
mod replay;
mod simulate;
mod table_flags;
mod writing;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use tablesight_runtime::log::{self, LogFile};

const WORDS: &str = "\
With no command the window opens: choose Set up the first time, or Practice if there is no camera.

A SOURCE is a picture, a folder of pictures, a video, camera:N, camera:NAME, or an http or rtsp address.

A GAME is a TOML file, or starter, galactic-heroes, prison-break, sabotage, breakout, loot, miniatures, heroscape or dash.

A LENGTH has a unit: 230mm, 23cm or 9in.

The exit status is 1 after an error, and 2 after a mistake in the command.";

/// A webcam over a real table measures ranges and referees miniatures games.
#[derive(Parser)]
#[command(version, after_long_help = WORDS)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Open the window, as happens with no command. --game starts that game
    Play(play::Args),
    /// Watch a short filmed game go through the real detector
    Demo(demo::Args),
    /// Write the cards and tokens to print, as a PDF
    Kit(kit::Args),
    /// List the cameras and their formats
    Cameras(cameras::Args),
    /// Try the camera, say what is wrong, and save what a bug report needs
    Doctor(doctor::Args),
    /// Calibrate a lens, or read a calibration: optional, for the last millimetre
    Lens(lens::Args),
    #[command(hide = true)]
    Capture(cameras::CaptureArgs),
    /// Report the pieces, ranges and advice, and again each time the table changes
    Measure(measure::Args),
    /// Referee a game with no window: events on standard output, presses on standard input
    Referee(referee::Args),
    /// List the tags in a picture
    Detect(detect::Args),
    /// Say what everyone could do in a position written in a game file
    Advise(advise::Args),
    /// Give the exact chance that an attack works
    Odds(odds::Args),
    /// Turn Miniatures cards into Heroscape dice and costs
    Convert(convert::Args),
    /// Have the program play whole games against itself
    Simulate(simulate::Args),
    /// Watch, list or export a recorded game or a plain video
    Replay(replay::Args),
    /// Print the script that lets a shell complete these commands
    Completions(help_files::CompletionsArgs),
    /// Write the man pages into a folder
    Man(help_files::ManArgs),
}

/// Runs the command line. A usage error exits with 2, any other error with 1.
pub fn main() -> ExitCode {
    match run(passwords::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if reader_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tablesight: {}", tablesight_core::text::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    tablesight_output::signals::watch()?;
    LogFile::standard().into_iter().for_each(log::start);
    match cli.command {
        None => play::run(play::Args::default()),
        Some(CliCommand::Play(args)) => play::run(args),
        Some(CliCommand::Demo(args)) => demo::run(args),
        Some(CliCommand::Kit(args)) => kit::run(args),
        Some(CliCommand::Cameras(args)) => cameras::run(args),
        Some(CliCommand::Doctor(args)) => doctor::run(args),
        Some(CliCommand::Lens(args)) => lens::run(args),
        Some(CliCommand::Capture(args)) => cameras::capture(args),
        Some(CliCommand::Measure(args)) => measure::run(args),
        Some(CliCommand::Referee(args)) => referee::run(args),
        Some(CliCommand::Detect(args)) => detect::run(args),
        Some(CliCommand::Advise(args)) => advise::run(args),
        Some(CliCommand::Odds(args)) => odds::run(args),
        Some(CliCommand::Convert(args)) => convert::run(args),
        Some(CliCommand::Replay(args)) => replay::run(args),
        Some(CliCommand::Simulate(args)) => simulate::run(args),
        Some(CliCommand::Completions(args)) => help_files::completions(args, Cli::command()),
        Some(CliCommand::Man(args)) => help_files::man(args, Cli::command()),
    }
}

/// Runs a command's sources until its work is done.
fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?.block_on(work)
}

/// Completes when a signal ends the filming of a camera. A file ends by itself, and a signal abandons it.
async fn stop_requested(live: bool) {
    if live { tablesight_output::signals::stop_requested().await } else { std::future::pending().await }
}

/// Piping into `head` is no failure.
fn reader_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
