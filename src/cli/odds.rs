//! `odds`: the exact chance that an attack works.

use std::io::Write;

use anyhow::Result;
use serde_json::json;

use tablesight_games::{OddsQuery, Reroller, registry};

#[derive(clap::Args)]
pub struct Args {
    /// The rules, such as galactic-heroes
    game: String,
    /// The attacker's dice, or Attack number
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    attack: i32,
    /// The defender's dice, or Defense number
    #[arg(long, value_name = "N", alias = "defence", allow_negative_numbers = true)]
    defense: i32,
    /// Who may reroll one die
    #[arg(long, value_name = "WHO", ignore_case = true)]
    reroll: Option<Who>,
    /// The target has cover
    #[arg(long)]
    cover: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Who {
    Attacker,
    Defender,
    Both,
}

pub fn run(args: Args) -> Result<()> {
    let rules =
        registry::find_built_in(&args.game).map_or_else(|| registry::find(&args.game), |(rules, _)| Ok(rules))?;
    let reroll = args.reroll.map(|who| match who {
        Who::Attacker => Reroller::Attacker,
        Who::Defender => Reroller::Defender,
        Who::Both => Reroller::Both,
    });
    let odds = rules.odds(OddsQuery { attack: args.attack, defense: args.defense, reroll, cover: args.cover })?;
    let line = if args.json {
        json!({"odds": odds.chance}).to_string()
    } else {
        format!("The chance that {} is {:.2}%.", odds.of, odds.chance * 100.0)
    };
    Ok(writeln!(std::io::stdout(), "{line}")?)
}
