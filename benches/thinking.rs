//! How long a hint takes, which is also how long the best computer player thinks, against picking at random.
//!
//! `cargo bench --bench thinking`. The figures are in docs/performance.md.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use cpu_time::ThreadTime;

use tablesight_games::{SeededRng, Simulation, Strength, registry};

const GAMES: u64 = 10;

fn main() -> Result<()> {
    for name in registry::built_in_names() {
        let setup = registry::built_in(name, &[], None)?;
        let players = vec![Strength::Best; setup.start()?.view().seats.len()];
        let mut hints = Vec::new();
        let mut at_random = Duration::ZERO;
        for game in 0..GAMES {
            let mut simulation = Simulation::new(&setup, &players, SeededRng::stream(1, game))?;
            while simulation.next().is_some() {
                let start = ThreadTime::now();
                if black_box(simulation.game().hint()).is_some() {
                    hints.push(start.elapsed());
                    let start = ThreadTime::now();
                    black_box(simulation.game().plan(Strength::Random, &mut SeededRng::seeded(game)));
                    at_random += start.elapsed();
                }
            }
        }
        let ratio = hints.iter().sum::<Duration>().div_duration_f64(at_random);
        let slowest = hints.iter().max().copied().unwrap_or_default();
        println!("{name}: {} hints, {ratio:.0}x a random choice, slowest {slowest:.1?}", hints.len());
    }
    Ok(())
}
