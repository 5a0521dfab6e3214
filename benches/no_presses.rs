//! Seeded games that a careless family plays with real dice, through the virtual webcam and the real runner.
//!
//! `cargo bench --bench no_presses [-- GAMES [FIRST_SEED]]`. The method and the figures are in docs/performance.md.

use anyhow::Result;

use tablesight_games::{Purpose, SeededRng, Simulation, Strength, registry};
use tablesight_runtime::acting::{Habits, Tally, play_through_camera};

const GAMES: [&str; 2] = [include_str!("../fixtures/games/small.toml"), include_str!("../fixtures/games/squads.toml")];

fn main() -> Result<()> {
    let mut numbers = std::env::args().skip(1).filter_map(|word| word.parse::<u64>().ok());
    let games = numbers.next().unwrap_or(50).max(1);
    let first_seed = numbers.next().unwrap_or(1000);
    let mut tallies = Vec::new();
    for seed in first_seed..first_seed + games {
        let setup = registry::read(GAMES[seed as usize % GAMES.len()], &[], Purpose::Play)?;
        let simulation = Simulation::new(&setup, &[Strength::Best; 2], SeededRng::seeded(seed))?;
        let tally = play_through_camera(simulation, Habits::CARELESS, seed)?;
        println!("seed {seed}: {} rolls, {} moves, {} presses", tally.rolls, tally.moves, tally.presses);
        for note in &tally.notes {
            println!("  {note}");
        }
        tallies.push(tally);
    }
    let total = |count: fn(&Tally) -> usize| tallies.iter().map(count).sum::<usize>();
    let spread = |count: fn(&Tally) -> usize| {
        let mut counts: Vec<usize> = tallies.iter().map(count).collect();
        counts.sort();
        let at = |share: usize| counts[(counts.len() * share).div_ceil(100) - 1];
        format!("median {}, at most {} in nine games of ten, at worst {}", at(50), at(90), at(100))
    };
    println!("presses a game: {}", spread(|tally| tally.presses));
    println!("questions a game: {}", spread(|tally| tally.questions));
    println!(
        "{} of {} rolls and {} moves taken wrongly, {} of them unannounced",
        total(|tally| tally.taken_wrongly),
        total(|tally| tally.rolls),
        total(|tally| tally.moves),
        total(|tally| tally.unannounced)
    );
    Ok(())
}
