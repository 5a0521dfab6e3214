//! `advise`: the report for a position written in a game file.

use std::io::Write;

use anyhow::{Result, ensure};

use tablesight_games::Purpose;
use tablesight_runtime::{game_files, report};

use super::table_flags::{RangeFlags, saved_settings};

#[derive(clap::Args)]
pub struct Args {
    /// A game file that gives each piece its place, with `at = [x, y]`
    game: String,
    /// Add a scenario or an option, such as sabotage
    #[arg(long, value_name = "NAME")]
    with: Vec<String>,
    #[command(flatten)]
    ranges: RangeFlags,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let setup = game_files::open(&args.game, &args.with, Purpose::Advise)?;
    let is_built_in = tablesight_games::registry::find_built_in(&args.game).is_some();
    ensure!(!is_built_in, "{} has no position. Give a game file that places its figures with at = [x, y]", args.game);
    let settings = saved_settings()?;
    let setup = args.ranges.with_stick(setup, &settings);
    let advice = setup.advise()?;
    let mut out = std::io::stdout().lock();
    if args.json {
        writeln!(out, "{}", report::json(&setup.table(), &advice))?;
    } else {
        write!(out, "{}", report::text(&advice, args.ranges.units(&settings)))?;
    }
    Ok(())
}
