//! `simulate`: the program plays whole games against itself.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use tablesight_games::{GameView, Outcome, Purpose, SeededRng, Simulation, Strength};
use tablesight_output::{Draft, FileKind};
use tablesight_runtime::acting::Filmed;
use tablesight_runtime::game_files;
use tablesight_runtime::recording::Recording;

use super::progress;
use super::writing::Force;

/// A seed brings a simulated game back, unless people have played on from it.
const SIMULATED_GAME: FileKind =
    FileKind::of_any_name("a simulated game", |path| Recording::check_room_at(path).is_ok());

#[derive(clap::Args)]
pub struct Args {
    /// A built-in game, such as galactic-heroes, or a game file
    game: String,
    /// Add a scenario or an option, such as sabotage
    #[arg(long, value_name = "NAME")]
    with: Vec<String>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// One player for each seat, separated by commas [default: best in every seat]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    players: Vec<SimulatedPlayer>,
    /// Tell the story of each game as it is played
    #[arg(long, conflicts_with = "json")]
    narrate: bool,
    /// Save the first game as a recording, for `replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Film the first game on the virtual table, hands and all
    #[arg(long, value_name = "FILE")]
    video: Option<PathBuf>,
    /// In those two, throw real dice and press only where the table cannot say what is meant
    #[arg(long)]
    real_dice: bool,
    #[command(flatten)]
    force: Force,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SimulatedPlayer {
    Random,
    Fair,
    Best,
    Expert,
}

#[derive(Serialize)]
struct Tally {
    games: u64,
    finished: u64,
    /// Outright wins, by seat.
    wins: Vec<u64>,
    /// Games that were drawn, or whose victory was shared.
    ties: u64,
    /// In a co-operative game, how many everyone won.
    #[serde(skip_serializing_if = "Option::is_none")]
    won_together: Option<u64>,
}

pub fn run(args: Args) -> Result<()> {
    let mut outputs = args.force.outputs(game_files::files_of(&args.game));
    if let Some(record) = &args.record {
        outputs.claim(record, &SIMULATED_GAME)?;
    }
    if let Some(video) = &args.video {
        outputs.claim(video, &FileKind::VIDEO)?;
    }
    let seats = (!args.players.is_empty()).then_some(args.players.len());
    let setup = game_files::open_for_seats(&args.game, &args.with, Purpose::Play, seats)?;
    let GameView { seats, last_round, roster, .. } = setup.start()?.view();
    anyhow::ensure!(
        roster.is_none(),
        "{} has no rules to play by. Use `tablesight play` or `tablesight advise`",
        args.game
    );
    let players = if args.players.is_empty() { vec![SimulatedPlayer::Best; seats.len()] } else { args.players };
    let strengths: Vec<_> = players.into_iter().map(Strength::from).collect();

    let mut out = std::io::stdout().lock();
    let mut tally = Tally {
        games: args.games,
        finished: 0,
        wins: vec![0; seats.len()],
        ties: 0,
        won_together: last_round.and(Some(0)),
    };
    for game in 0..args.games {
        let mut simulation = Simulation::new(&setup, &strengths, SeededRng::stream(args.seed, game))?;
        if game == 0 {
            keep(&simulation, args.real_dice, args.record.as_deref(), args.video.as_deref())?;
        }
        for event in simulation.by_ref().flat_map(|step| step.events).filter(|event| args.narrate && !event.note.quiet)
        {
            writeln!(out, "{}", event.note.text)?;
        }
        tally.count(simulation.outcome());
    }

    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&tally)?)?);
    }
    if let Some(won) = tally.won_together {
        return Ok(writeln!(out, "{} of {} finished. Together they won {won}.", tally.finished, tally.games)?);
    }
    writeln!(out, "{} of {} finished, {} in a tie.", tally.finished, tally.games, tally.ties)?;
    for ((seat, strength), wins) in seats.iter().zip(strengths).zip(tally.wins) {
        writeln!(out, "{} ({}) won {wins}.", seat.name, format!("{strength:?}").to_lowercase())?;
    }
    Ok(())
}

fn keep(simulation: &Simulation, real_dice: bool, record: Option<&Path>, video: Option<&Path>) -> Result<()> {
    if record.is_none() && video.is_none() {
        return Ok(());
    }
    let mut filmed = if real_dice { Filmed::with_camera_dice } else { Filmed::of }(simulation.clone())?;
    // The recording waits for its video, so that an old pair is replaced together or not at all.
    let mut draft = None;
    if let Some(record) = record {
        filmed.recording.header.video = video.map(|video| path_from(record, video));
        draft.insert(Draft::private(record)?).write(&filmed.recording.to_bytes())?;
    }
    if let Some(video) = video {
        let bar = progress::bar("Filming", Some(filmed.film.end_s()));
        filmed.write_video(video, |time_s| progress::advance(&bar, time_s))?;
    }
    draft.map_or(Ok(()), Draft::commit)
}

/// Just the name for two files in one folder, so that they can be moved together.
fn path_from(record: &Path, video: &Path) -> String {
    let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
    let record = whole(record);
    let video = whole(video);
    record.parent().and_then(|folder| video.strip_prefix(folder).ok()).unwrap_or(&video).display().to_string()
}

impl From<SimulatedPlayer> for Strength {
    fn from(player: SimulatedPlayer) -> Self {
        match player {
            SimulatedPlayer::Random => Self::Random,
            SimulatedPlayer::Fair => Self::Fair,
            SimulatedPlayer::Best => Self::Best,
            SimulatedPlayer::Expert => Self::Expert,
        }
    }
}

impl Tally {
    fn count(&mut self, outcome: Option<Outcome>) {
        let Some(outcome) = outcome else { return };
        self.finished += 1;
        match outcome.winners[..] {
            _ if let Some(won) = &mut self.won_together => *won += u64::from(!outcome.winners.is_empty()),
            [winner] => self.wins[winner] += 1,
            _ => self.ties += 1,
        }
    }
}
