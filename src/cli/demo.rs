//! `demo`: a filmed game through the real pipeline, in the window or else in the terminal.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use tablesight_camera::SourceOptions;
use tablesight_frame::Frame;
use tablesight_games::registry;
use tablesight_output::{FileKind, write_picture};
use tablesight_overlay::Overlay;
use tablesight_referee::{History, View};
use tablesight_runtime::export::Annotator;
use tablesight_runtime::playback;
use tablesight_runtime::runner::{Runner, RunnerEvent, TableConfig};
use tablesight_vision::LOOKS_PER_SECOND;

use super::play::launch;
use super::writing::{Force, Printer};
use crate::demo;
use crate::window::{self, NoWindow, Opening};

const USUAL_PICTURE: &str = "tablesight-demo.jpg";

#[derive(clap::Args)]
pub struct Args {
    /// Open no window: narrate in the terminal and write this picture, as happens when there is no display
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args) -> Result<()> {
    let mut printer = Printer::default();
    if args.overlay.is_none() {
        let Err(error) = window::run(launch(Opening::Demo, registry::no_game())) else { return Ok(()) };
        printer.print(&format!("The demo plays here in words, as {}.\n", error.downcast::<NoWindow>()?))?;
    }
    let picture = args.overlay.as_deref().unwrap_or(USUAL_PICTURE.as_ref());
    args.force.outputs([]).claim(picture, &FileKind::PICTURE)?;
    narrate(picture, printer)
}

fn narrate(picture: &Path, mut printer: Printer) -> Result<()> {
    let mut runner = Runner::new(TableConfig::default())?;
    runner.open(demo::FILM, SourceOptions { per_second: Some(LOOKS_PER_SECOND), ..SourceOptions::default() });
    runner.begin_scripted(&demo::recording()?, None)?;
    let mut narrator = Narrator::default();
    let mut busiest: Option<(Frame, View)> = None;
    loop {
        let frame = match runner.next_event() {
            RunnerEvent::Frame { frame, .. } => frame,
            RunnerEvent::Failed(error) => return Err(error),
            RunnerEvent::Ended => break,
            _ => continue,
        };
        let (Some(view), Some(referee)) = (runner.view(), runner.session().referee()) else { break };
        let lines = narrator.tell(view, referee.history());
        for (index, line) in lines.iter().enumerate() {
            let when = if index == 0 { playback::clock(frame.time_s) } else { String::new() };
            printer.print(&format!("{when:>5}  {line}\n"))?;
        }
        if !lines.is_empty() && busiest.as_ref().is_none_or(|(_, best)| interest(view) > interest(best)) {
            busiest = Some((frame, view.clone()));
        }
    }
    let (frame, view) = busiest.context("no table was found in the demo")?;
    let overlay = Overlay::of_view(&view);
    let captions = playback::captions_of(&view);
    let drawn = Annotator::default().annotate(&frame.picture, view.camera.as_ref(), &overlay, &captions)?;
    write_picture(picture, &drawn)?;
    Ok(printer.print(&format!("The overlay at {} is in {}.\n", playback::clock(frame.time_s), picture.display()))?)
}

/// The picture is of the moment with the most figures, and then the most marks.
fn interest(view: &View) -> (usize, usize) {
    let figures = view.game.pieces.iter().filter(|view| view.piece.figure().is_some());
    (figures.count(), view.all_marks().len())
}

/// Says what has happened since it last spoke, and what the screen now asks.
#[derive(Default)]
struct Narrator {
    found_table: bool,
    /// How many lines of commentary have been told.
    told: usize,
    last: String,
}

impl Narrator {
    fn tell(&mut self, view: &View, history: &History) -> Vec<String> {
        let mut lines = Vec::new();
        if view.camera.is_none() {
            return lines;
        }
        if !std::mem::replace(&mut self.found_table, true) {
            lines.push(format!("The camera finds the table. The game is {}.", view.game.title));
        }
        let story = history.commentary(history.position(), usize::MAX);
        lines.extend(story.iter().skip(self.told).map(|note| note.text.clone()));
        self.told = story.len();
        if std::mem::replace(&mut self.last, view.prompt.clone()) != view.prompt && !lines.contains(&view.prompt) {
            lines.push(format!("> {}", view.prompt));
        }
        lines
    }
}
