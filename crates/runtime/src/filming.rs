//! Acts out a simulated game on the virtual table, and logs it as a referee with perfect sight would.
//!
//! Whatever hands can do, they do. Whatever a camera could not follow, such as a tiny move or a piece put down under
//! another, is pressed on screen first, as people would.

use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use tablesight_core::geometry::{Polygon, Spot, VisionFromGame};
use tablesight_core::table::{Piece, PieceKind, Table};
use tablesight_core::tags::Printed;
use tablesight_games::{Awaiting, Input, SimulatedStep, Simulation, Task, registry};
use tablesight_output::VideoWriter;
use tablesight_referee::{Command, Entry, GameStart, GameSummary, Header, Line, Record, Referee};
use tablesight_sim::{CameraEffects, Film, HandAction, Prop, PropKind, Scene};

use crate::recording::Recording;

/// As many as vision looks at.
pub const FRAMES_PER_SECOND: f64 = 10.0;
/// The smallest of these that shows the tags well enough is used.
const PICTURES: [(u32, u32); 4] = [(1280, 720), (1920, 1080), (2560, 1440), (3840, 2160)];
const PIXELS_PER_CELL: f64 = 2.7;
/// The corner cards lie this far inside the play area.
const CARD_INSET_MM: f64 = 50.0;
/// The pauses: on the laid table, after a hand has left, before a press, and on the winner.
const OPENING_S: f64 = 2.0;
const SETTLING_S: f64 = 0.8;
const READING_S: f64 = 1.0;
const CLOSING_S: f64 = 3.0;
/// A shorter move, off a board, might be taken for a nudge.
const PLAIN_MOVE_MM: f64 = 35.0;
/// A chip this near a figure is left where it is, as the figure may be standing on it.
const PINNED_MM: f64 = 85.0;

pub struct Filmed {
    pub recording: Recording,
    /// On the recording's clock, with no frame drawn yet.
    pub film: Film,
}

impl Filmed {
    pub fn of(simulation: Simulation) -> Result<Self> {
        // Sensor noise would make a video many times the size.
        Self::through(simulation, CameraEffects { noise: 0.0, ..CameraEffects::WEBCAM })
    }

    pub fn through(simulation: Simulation, look: CameraEffects) -> Result<Self> {
        Self::with_mishaps(simulation, look, |_| Ok(()))
    }

    /// `mishap` may add to the film before each step: a knock to the camera, say.
    pub fn with_mishaps(
        mut simulation: Simulation,
        look: CameraEffects,
        mut mishap: impl FnMut(&mut Film) -> Result<()>,
    ) -> Result<Self> {
        let mut director = Director::new(&simulation, look)?;
        let header = Header::simulated(director.start.clone());
        let mut beats = 0;
        for step in simulation.by_ref().filter(|step| !step.events.is_empty()) {
            beats += 1;
            // Some steps need nobody to do anything.
            if director.referee.history().beats() < beats {
                director.tidy()?;
                mishap(&mut director.film)?;
                director.enact(&step)?;
            }
        }
        director.tidy()?;
        let summary = GameSummary::of(director.referee.game());
        ensure!(summary.outcome == simulation.outcome(), "the filmed game did not end as the simulated one did");
        director.film.wait(CLOSING_S);
        director.write(Record::Closed(summary));
        Ok(Self { recording: Recording::new(header, director.lines), film: director.film })
    }

    pub fn write_video(&mut self, path: &Path, mut progress: impl FnMut(f64)) -> Result<()> {
        let lens = self.film.scene().camera.lens;
        let mut writer = VideoWriter::create(path, FRAMES_PER_SECOND, (lens.width, lens.height))?;
        for frame in self.film.frames(FRAMES_PER_SECOND) {
            let frame = frame?;
            writer.write(frame.picture.colour()?)?;
            progress(frame.time_s);
        }
        writer.finish()
    }
}

struct Director {
    start: GameStart,
    /// Figures on a board carry toppers.
    has_board: bool,
    film: Film,
    referee: Referee,
    lines: Vec<Line>,
}

impl Director {
    fn new(simulation: &Simulation, look: CameraEffects) -> Result<Self> {
        let layout = simulation.layout();
        let rules = registry::find(&layout.setup.rules)?;
        let has_board = rules.menu(&[]).has_board;
        let pieces: Vec<_> = simulation.game().pieces().into_iter().filter(|piece| piece.seen).collect();
        let corners = corner_cards(layout.setup.terrain.play_area.as_ref(), &pieces, has_board);
        let scene = |picture| {
            let mut scene =
                Scene { look, scenery: layout.setup.terrain.scenery.clone(), ..Scene::bare(&corners, picture) };
            let laid = layout
                .setup
                .pieces
                .iter()
                .chain(pieces.iter().filter(|piece| layout.setup.table().piece(piece.id).is_none()));
            scene.props.extend(laid.map(|piece| thing_of(piece, has_board, &pieces)));
            scene
        };
        let is_sharp = |picture: &&(u32, u32)| scene(**picture).least_pixels_per_cell() >= PIXELS_PER_CELL;
        let scene = scene(*PICTURES.iter().find(is_sharp).unwrap_or(&PICTURES[PICTURES.len() - 1]));
        let start =
            GameStart { corners, secrets: Some(layout.secrets.clone()), ..GameStart::of(layout.setup.clone(), 0) };
        let lines = vec![Line { time_s: 0.0, record: Record::Camera(scene.camera.clone()) }];
        let mut director =
            Self { referee: Referee::new(start.clone(), rules)?, start, has_board, film: Film::new(scene), lines };
        director.look();
        director.film.wait(OPENING_S);
        Ok(director)
    }

    fn enact(&mut self, step: &SimulatedStep) -> Result<()> {
        let command = match &step.input {
            Input::Act(action) => Command::Act(action.clone()),
            Input::Rolled(faces) => Command::Dice(faces.clone()),
            Input::Verdict(index) => Command::Verdict(*index),
            Input::Revealed { piece, face } if !self.referee.is_frozen() => {
                Command::Answer { piece: *piece, face: *face }
            }
            Input::Revealed { .. } | Input::NotRevealed | Input::Done(_) => Command::GoOn,
        };
        let gesture = match (&step.input, &step.awaited, &command) {
            (Input::Act(_), ..) => {
                step.plan.as_ref().and_then(|plan| plan.moves.as_ref()).and_then(|piece| self.putting(piece))
            }
            (Input::Done(piece), Awaiting::Chore(chore), _) if matches!(chore.task, Task::Put { .. }) => {
                self.putting(piece)
            }
            (.., Command::Answer { piece, face }) => Some(HandAction::Flip(*piece, *face)),
            _ => None,
        };
        if !gesture.is_some_and(|gesture| self.speaks_for_itself(gesture, step)) {
            self.film.wait(READING_S);
            self.referee.command(command).context("a step could not be filmed")?;
            self.write_entries();
        }
        gesture.into_iter().try_for_each(|gesture| self.play(gesture))
    }

    /// `None` if it is there already, or the game is played untagged.
    fn putting(&self, piece: &Piece) -> Option<HandAction> {
        let others = self.referee.game().pieces();
        match self.film.scene().prop(piece.id) {
            Some(thing) => (thing.at != piece.at).then_some(HandAction::Move(piece.id, piece.at)),
            None => (!others.is_empty()).then(|| HandAction::Bring(thing_of(piece, self.has_board, &others))),
        }
    }

    /// Whether a camera would see the gesture plainly, and the referee take it for this very step.
    fn speaks_for_itself(&self, gesture: HandAction, step: &SimulatedStep) -> bool {
        let before = self.film.scene();
        let (id, is_plain) = match gesture {
            HandAction::Move(id, to) => (
                id,
                self.has_board || before.prop(id).is_some_and(|thing| thing.at.flat_distance_to(to) >= PLAIN_MOVE_MM),
            ),
            HandAction::Bring(Prop { id, .. }) | HandAction::Flip(id, _) => (id, true),
            _ => return false,
        };
        let mut rehearsal = Film::new(before);
        let mut referee = self.referee.clone();
        let table = rehearsal.play(gesture).map(|_| exact_table(&rehearsal)).unwrap_or_default();
        referee.observe(&table.in_frame(&VisionFromGame::identity()), None);
        let first = referee.take_entries().into_iter().find(Entry::is_beat);
        let is_the_step = matches!(first, Some(Entry::Step(taken)) if taken.facts.iter().eq(step.events.iter().map(|event| &event.fact)));
        is_plain && is_the_step && table.piece(id).is_some_and(|piece| piece.seen)
    }

    /// Takes away what has left the game, and moves what the game has moved by itself.
    fn tidy(&mut self) -> Result<()> {
        let wanted = self.referee.game().pieces();
        let scene = self.film.scene();
        let is_pinned = |chip: &Prop| {
            let stands_near = |other: &Prop| other.body.is_some() && other.at.flat_distance_to(chip.at) < PINNED_MM;
            let was_picked_up = self
                .lines
                .iter()
                .rev()
                .take(2)
                .any(|line| matches!(line.record, Record::Play(Entry::Choice(Command::Act(_)))));
            chip.body.is_none() && scene.props.iter().any(stands_near) && !was_picked_up
        };
        let is_over =
            |thing: &&Prop| thing.kind().is_some() && !wanted.iter().any(|piece| piece.id == thing.id && piece.seen);
        let mut gestures: Vec<_> = scene
            .props
            .iter()
            .filter(is_over)
            .filter(|thing| !is_pinned(thing))
            .map(|thing| HandAction::Take(thing.id))
            .collect();
        if !matches!(self.referee.game().awaiting(), Awaiting::Chore(_)) {
            gestures.extend(wanted.iter().filter(|piece| piece.seen).filter_map(|piece| self.putting(piece)));
        }
        gestures.into_iter().try_for_each(|gesture| self.play(gesture))
    }

    fn play(&mut self, gesture: HandAction) -> Result<()> {
        self.film.play(gesture)?;
        self.look();
        self.film.wait(SETTLING_S);
        Ok(())
    }

    fn look(&mut self) {
        self.referee.observe(&exact_table(&self.film).in_frame(&VisionFromGame::identity()), None);
        self.write_entries();
    }

    fn write_entries(&mut self) {
        for entry in self.referee.take_entries() {
            self.write(Record::Play(entry));
        }
    }

    fn write(&mut self, record: Record) {
        self.lines.push(Line { time_s: (self.film.end_s() * 1000.0).round() / 1000.0, record });
    }
}

/// The true table, as the simulation knows it: without the cards' headings.
fn exact_table(film: &Film) -> Table {
    let mut table = film.scene().table();
    for piece in &mut table.pieces {
        piece.card_heading = None;
    }
    table
}

/// A base card is laid across the line to the nearest figure, so that neither hides the other's tags.
fn thing_of(piece: &Piece, has_board: bool, others: &[Piece]) -> Prop {
    if let (PieceKind::Figure(figure), true) = (piece.kind, has_board) {
        return Prop::new(piece.id, PropKind::Printed(Printed::SmallTopper(figure)), piece.at);
    }
    let figures = others.iter().filter(|other| other.figure().is_some() && other.id != piece.id);
    let nearest = figures.min_by_key(|other| other.at.flat_distance_to(piece.at) as u32);
    Prop::of_piece(piece).turned(nearest.map_or(0.0, |other| piece.at.heading_to(other.at) + FRAC_PI_2))
}

/// A board fills its play area, so its cards lie outside.
fn corner_cards(play_area: Option<&Polygon>, pieces: &[Piece], has_board: bool) -> Vec<Spot> {
    let round_pieces = || {
        let places = pieces.iter().flat_map(|piece| [-200.0, 200.0].map(|by| piece.at.offset(0.0, by, by)));
        Polygon::new(places.chain([Spot::default(), Spot::on_table(600.0, 400.0)]))
    };
    let (low, high) = play_area.cloned().unwrap_or_else(round_pieces).bounds();
    let inset = if has_board { -CARD_INSET_MM } else { CARD_INSET_MM };
    let low = low.offset(0.0, inset, inset);
    let high = high.offset(0.0, -inset, -inset);
    vec![low, Spot::on_table(high.x, low.y), high, Spot::on_table(low.x, high.y)]
}
