//! `convert`: Heroscape dice and costs for Miniatures cards.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use tablesight_games::cards::Card;
use tablesight_games::heroscape::{FORM, House, Stats};
use tablesight_runtime::game_files;

#[derive(clap::Args)]
pub struct Args {
    /// A file of cards: CSV, .xlsx, .xls, .ods or TOML. Without one, give a single card's numbers
    #[arg(conflicts_with_all = ["hit_points", "defense", "attack", "damage", "weapon"])]
    cards: Option<PathBuf>,
    /// The Miniatures card's Hit Points
    #[arg(long, value_name = "N", alias = "hp", required_unless_present = "cards")]
    hit_points: Option<String>,
    /// Its Defense
    #[arg(long, value_name = "N", alias = "defence", required_unless_present = "cards")]
    defense: Option<String>,
    /// Its Attack
    #[arg(long, value_name = "N", allow_negative_numbers = true, required_unless_present = "cards")]
    attack: Option<String>,
    /// Its Damage
    #[arg(long, value_name = "N", required_unless_present = "cards")]
    damage: Option<String>,
    /// blaster, lightsaber or melee [default: blaster]
    #[arg(long)]
    weapon: Option<String>,
    /// Give an Attack of 8 or more one extra die, as the rules' list of bands does
    #[arg(long)]
    listed_bands: bool,
    /// Give no defense die for under 13 Hit Points, as the rules' formula does
    #[arg(long)]
    strict_hit_points: bool,
    /// Print one line of JSON for each card
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let house =
        House { listed_bands: args.listed_bands, strict_hit_points: args.strict_hit_points, ..House::default() };
    let cards = match &args.cards {
        Some(path) => {
            let import = game_files::read_cards(path, FORM)?;
            for note in game_files::notes_on(path, &import) {
                eprintln!("tablesight: {note}");
            }
            ensure!(!import.cards.is_empty(), "{} has no cards. Begin each with [[card]]", path.display());
            import.cards
        }
        None => vec![typed_card(&args)?],
    };
    let file = args.cards.map(|path| format!("{}: ", path.display())).unwrap_or_default();
    let converted: Result<Vec<_>, _> = cards.iter().map(|card| Stats::of(card, &house)).collect();
    let mut out = std::io::stdout().lock();
    for (card, stats) in cards.iter().zip(converted.map_err(|problem| anyhow!("{file}{problem}"))?) {
        let name = card.name();
        let cost = stats.cost();
        let Stats { weapon, attack_dice, defense_dice } = stats;
        if args.json {
            let line = json!({"name": name, "weapon": weapon, "attack_dice": attack_dice, "defense_dice": defense_dice, "cost": cost});
            writeln!(out, "{line}")?;
        } else {
            writeln!(out, "{name}: {stats}, cost {cost}")?;
        }
    }
    Ok(())
}

fn typed_card(args: &Args) -> Result<Card> {
    let given = [
        ("hit_points", &args.hit_points),
        ("defense", &args.defense),
        ("attack", &args.attack),
        ("damage", &args.damage),
        ("weapon", &args.weapon),
    ];
    let fields = given.iter().filter_map(|(key, text)| Some((*key, text.as_deref()?)));
    Ok(FORM.card([("name", "This card")].into_iter().chain(fields))?)
}
