//! `demo`: a filmed game through the real pipeline, in the window or else in the terminal.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::play::launch;
use super::writing::{Force, Printer};
use crate::app::{self, NoWindow, Opening};
use crate::demo;
use crate::export::Annotator;
use crate::games::registry;
use crate::output::{Kind, write_picture};
use crate::overlay::Overlay;
use crate::playback;
use crate::recording::Sitting;
use crate::settings::EyeConfig;
use crate::source::{self, Options};
use crate::vision::LOOKS_PER_SECOND;
use crate::watch::{Update, Watch};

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
        let Err(error) = app::run(launch(Opening::Demo, registry::no_game())) else { return Ok(()) };
        printer.print(&format!("The demo plays here in words, as {}.\n", error.downcast::<NoWindow>()?))?;
    }
    let picture = args.overlay.as_deref().unwrap_or(USUAL_PICTURE.as_ref());
    args.force.outputs([]).claim(picture, &Kind::PICTURE)?;
    super::block_on(narrate(picture, printer))
}

async fn narrate(picture: &Path, mut printer: Printer) -> Result<()> {
    let options = Options { per_second: Some(LOOKS_PER_SECOND), ..Options::default() };
    let mut watch = Watch::start(source::open(&demo::FILM, options).await?, EyeConfig::default());
    let (mut sitting, mut narrator, mut best) = (demo::sitting()?, Narrator::default(), None);
    while let Some(update) = watch.next().await.transpose()?.filter(|update| !matches!(update, Update::Ended)) {
        let Update::Seen { frame, sight } = update else { continue };
        sitting.frame(&frame);
        sight.inspect(|sight| sitting.see(&sight.table, sight.camera.as_ref()));
        let lines = narrator.tell(&sitting);
        for (index, line) in lines.iter().enumerate() {
            let when = if index == 0 { playback::clock(frame.time_s) } else { String::new() };
            printer.print(&format!("{when:>5}  {line}\n"))?;
        }
        // The picture is of the moment with the most figures and marks.
        let (view, camera) = (sitting.view(), sitting.camera().filter(|_| !lines.is_empty()));
        let figures = view.game.pieces.iter().filter(|view| view.piece.figure().is_some()).count();
        let interest = (figures, view.all_marks().len());
        if let Some(camera) = camera.filter(|_| best.as_ref().is_none_or(|(most, _)| interest > *most)) {
            best = Some((interest, (frame, camera.clone(), view.clone())));
        }
    }
    let (_, (frame, camera, view)) = best.context("no table was found in the demo")?;
    let overlay = Overlay::of_view(&view);
    let drawn =
        Annotator::default().annotate(&frame.picture, Some(&camera), &overlay, &playback::captions_of(&view))?;
    write_picture(picture, &drawn)?;
    Ok(printer.print(&format!("The overlay at {} is in {}.\n", playback::clock(frame.time_s), picture.display()))?)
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
    fn tell(&mut self, sitting: &Sitting) -> Vec<String> {
        let (view, history, mut lines) = (sitting.view(), sitting.referee().history(), Vec::new());
        if sitting.camera().is_none() {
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
