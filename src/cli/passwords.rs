//! Keeps a camera's password out of everything that a command prints, wherever on the command line it was put.
//!
//! Addresses lose their passwords before they are parsed, and only a [`Source`], which never shows one, gets its own
//! back. So no usage error or complaint about a missing file has a password to repeat.

use std::any::TypeId;
use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::Arc;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Command, Parser};

use tablesight_camera::{Address, Source};

/// Each address as it was typed, by what is left of it.
type Typed = HashMap<OsString, OsString>;

/// As [`Parser::parse`].
pub fn parse<Cli: Parser>() -> Cli {
    let mut typed = Typed::new();
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    for argument in arguments.iter_mut().skip(1) {
        let text = argument.to_string_lossy().into_owned();
        let (flag, value) = split_flag(&text);
        let shown = Address::without_password(value);
        if shown != value {
            *argument = format!("{flag}{shown}").into();
            typed.entry(shown.into()).or_insert_with(|| value.into());
        }
    }
    let matches = restoring(Cli::command(), &Arc::new(typed)).get_matches_from(arguments);
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

/// Parts `--game=VALUE` or `-oVALUE`.
fn split_flag(argument: &str) -> (&str, &str) {
    let is_long_flag = |name: &str| name.starts_with("--") && name.chars().all(|c| c.is_ascii_lowercase() || c == '-');
    let length = match argument.split_once('=') {
        Some((name, _)) if is_long_flag(name) => name.len() + 1,
        _ if matches!(argument.as_bytes(), [b'-', b'-' | b'a'..=b'z', ..]) => 2,
        _ => 0,
    };
    argument.split_at(length)
}

fn restoring(command: Command, typed: &Arc<Typed>) -> Command {
    let command = command.mut_args(|argument| {
        if argument.get_value_parser().type_id() != TypeId::of::<Source>() {
            return argument;
        }
        let typed = typed.clone();
        let restore = move |shown: OsString| Source::from(typed.get(&shown).cloned().unwrap_or(shown));
        argument.value_parser(OsStringValueParser::new().map(restore))
    });
    command.mut_subcommands(|subcommand| restoring(subcommand, typed))
}
