//! How long the hard and the expert computer player think, against picking at random, and how often the expert wins.
//!
//! `cargo bench --bench thinking [-- GAMES [SEED]]`. The figures are in docs/performance.md.

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;

use tablesight_games::{Request, SeededRng, Simulation, Strength, registry};

const GAMES: [&str; 4] = ["galactic-heroes", "miniatures", "heroscape", "dash"];

fn main() -> Result<()> {
    let mut numbers = std::env::args().skip(1).filter_map(|word| word.parse::<u64>().ok());
    let games = numbers.next().unwrap_or(10).max(1);
    let seed = numbers.next().unwrap_or(1);
    for name in GAMES {
        let setup = registry::built_in(name, &[], Some(2))?;
        let mut times = [const { Vec::new() }; 3];
        let [mut won, mut lost] = [0, 0];
        for game in 0..games {
            let seat = game as usize % 2;
            let mut players = [Strength::Best; 2];
            players[seat] = Strength::Expert;
            let mut simulation = Simulation::new(&setup, &players, SeededRng::stream(seed, game))?;
            loop {
                let before = simulation.game().clone();
                let (step, expert) = timed(|| simulation.next());
                if step.is_none() {
                    break;
                } else if before.request() == Request::Decision(seat) {
                    let time = |strength| timed(|| before.plan(strength, &mut SeededRng::seeded(game))).1;
                    for (times, time) in times.iter_mut().zip([time(Strength::Random), time(Strength::Best), expert]) {
                        times.push(time);
                    }
                }
            }
            let winners = simulation.outcome().context("a game did not end")?.winners;
            won += u32::from(winners == [seat]);
            lost += u32::from(winners == [1 - seat]);
        }
        let [low, high] = confidence_interval(won, lost).map(|share| 100.0 * share);
        println!("{name}: the expert won {won} and lost {lost} of {games}, a share of {low:.0}% to {high:.0}%");
        let [random, best, expert] = times;
        for (who, times) in [("best", best), ("expert", expert)] {
            let total: Duration = times.iter().sum();
            let ratio = total.div_duration_f64(random.iter().sum());
            let mean = total / times.len() as u32;
            let slowest = times.iter().max().copied().unwrap_or_default();
            println!("  {who}: {ratio:.0}x a random choice, {mean:.1?} on average, slowest {slowest:.1?}");
        }
    }
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = ThreadTime::now();
    (black_box(work()), start.elapsed())
}

/// Wilson's, at 95%.
fn confidence_interval(won: u32, lost: u32) -> [f64; 2] {
    const Z: f64 = 1.96;
    let [won, lost] = [won, lost].map(f64::from);
    let spread = Z * (won * lost / (won + lost).max(1.0) + Z * Z / 4.0).sqrt();
    [-spread, spread].map(|spread| (won + Z * Z / 2.0 + spread) / (won + lost + Z * Z))
}
