//! Hours of games in a lived-in room, through the real runner as fast as it will go: real dice, a remote, unplugs and
//! knocks.
//!
//! `cargo bench --bench soak [-- HOURS [FIRST_SEED]]`. The method and the figures are in docs/performance.md.

#[path = "../tests/product/browser.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod browser;
mod memory;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use reqwest::Method;
use serde_json::Value;

use tablesight_games::{Purpose, SeededRng, Simulation, Strength, registry};
use tablesight_runtime::acting::{Evening, Habits, Tally, Webcam};
use tablesight_runtime::recording::Recording;
use tablesight_sim::Room;

use browser::Http;

const GAMES: [&str; 2] = [include_str!("../fixtures/games/small.toml"), include_str!("../fixtures/games/squads.toml")];
/// Longer than any game.
const BUSY_S: f64 = 7200.0;
const GAMES_BETWEEN_FOOTAGE: u64 = 8;

fn main() -> Result<()> {
    let mut numbers = std::env::args().skip(1).filter_map(|word| word.parse::<f64>().ok());
    let hours = numbers.next().unwrap_or(4.0);
    let first_seed = numbers.next().map_or(1, |seed| seed as u64);
    let mut webcam = Webcam::new()?;
    let link = webcam.runner.open_remotes(Some(([127, 0, 0, 1], 0).into()))?.link.reveal().to_owned();
    let screens = Arc::new(AtomicUsize::new(0));
    let counted = screens.clone();
    let remote = std::thread::spawn(move || follow_on_a_remote(&link, &counted));

    let began = Instant::now();
    let mut tallies = Vec::new();
    for seed in first_seed.. {
        let tally = play(&mut webcam, seed).with_context(|| format!("seed {seed}"))?;
        println!(
            "{:5.0} s, seed {seed}: {} rolls, {} moves, {} presses; {}",
            webcam.runner.frame_s(),
            tally.rolls,
            tally.moves,
            tally.presses,
            memory::summary()
        );
        tally.notes.iter().for_each(|note| println!("  {note}"));
        tallies.push(tally);
        ensure!(!remote.is_finished(), "the remote lost the game");
        if webcam.runner.frame_s() >= hours * 3600.0 {
            break;
        }
    }
    let total = |count: fn(&Tally) -> usize| tallies.iter().map(count).sum::<usize>();
    println!(
        "{} games, {} knocks, {} unplugs and {} screens on the remote, at {:.0} times real speed",
        tallies.len(),
        webcam.knocks,
        webcam.unplugs,
        screens.load(Ordering::Relaxed),
        webcam.runner.frame_s() / began.elapsed().as_secs_f64()
    );
    println!(
        "{} rolls and {} moves: {} questions, {} taken wrongly, {} of them unannounced, {} presses",
        total(|tally| tally.rolls),
        total(|tally| tally.moves),
        total(|tally| tally.questions),
        total(|tally| tally.taken_wrongly),
        total(|tally| tally.unannounced),
        total(|tally| tally.presses)
    );
    Ok(())
}

/// It fails unless the game ends, and its file holds all of it. One that needed the screen is kept in `target/tmp`.
fn play(webcam: &mut Webcam, seed: u64) -> Result<Tally> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("game.rec");
    let evening = Evening {
        room: Room::busy(BUSY_S),
        laying_s: 15.0,
        thinking_s: 2.0,
        knock_every: Some(37),
        unplug_every: Some(53),
        recording: Some(path.clone()),
        keeps_footage: seed.is_multiple_of(GAMES_BETWEEN_FOOTAGE),
    };
    let setup = registry::read(GAMES[seed as usize % GAMES.len()], &[], Purpose::Play)?;
    let simulation = Simulation::new(&setup, &[Strength::Best; 2], SeededRng::seeded(seed))?;
    let tally = webcam.play(simulation, Habits::TIDY, seed, evening)?;
    webcam.runner.save().map_err(anyhow::Error::msg)?;
    let played = webcam.runner.session().referee().context("the game was left")?.history();
    let saved = Recording::open(&path)?.history()?;
    ensure!(saved.steps().eq(played.steps()) && saved.game() == played.game(), "the saved game is not the one played");
    if !tally.notes.is_empty() {
        std::fs::copy(&path, format!("{}/soak-{seed}.rec", env!("CARGO_TARGET_TMPDIR")))?;
    }
    Ok(tally)
}

/// Fetches every screen and every picture of the table, as the page does.
fn follow_on_a_remote(link: &str, screens: &AtomicUsize) -> Result<()> {
    let http = Http::new();
    let fetch = |method: Method, path: &str| http.send(method, &format!("{link}{path}"), "").1;
    let key = String::from_utf8(fetch(Method::POST, "join"))?;
    let mut latest = Value::Null;
    loop {
        let seen = latest["serial"].as_u64().unwrap_or_default();
        let update: Value = serde_json::from_slice(&fetch(Method::GET, &format!("screen?phone={key}&seen={seen}")))?;
        if update["table"].is_u64() && update["table"] != latest["table"] {
            fetch(Method::GET, &format!("table?phone={key}&points=360"));
        }
        screens.fetch_add(1, Ordering::Relaxed);
        latest = update;
    }
}
