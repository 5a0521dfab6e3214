//! A table with hands on it, seen with a camera's errors.

mod camera_dice;
mod chaos;
mod clients;
mod computer;
mod corrections;
mod dice;
mod disputes;
mod going_on;
mod hands;
mod poor_picture;
mod practice;
mod resuming;

use tablesight_core::geometry::{Camera, Spot, VisionFrame, VisionFromGame};
use tablesight_core::observation::{Observation, SeenDie};
use tablesight_core::table::{Face, Piece, PieceId, PieceKind, Table, Terrain};
use tablesight_games::{AnyGame, Awaiting, Purpose, Rules, SeededRng, Setup, registry};

use crate::*;

const LUKE: PieceId = PieceId(1);
const HAN: PieceId = PieceId(2);
const JANGO: PieceId = PieceId(7);
const BOSS: PieceId = PieceId(50);
const ENEMY: PieceId = PieceId(51);
/// Within a move of Luke.
const TOKEN: PieceId = PieceId(100);
const BY_THE_TOKEN: (f64, f64) = (350.0, 200.0);

const GAME: &str = r#"
rules = "galactic-heroes"
[[player]]
name = "Red"
hero = [{ figure = 1, name = "Luke", type = "jedi" }, { figure = 2, name = "Han", type = "trooper" }]
[[player]]
name = "Blue"
hero = [{ figure = 7, name = "Jango", type = "heavy" }]
"#;

fn spot((x, y): (f64, f64)) -> Spot {
    Spot::on_table(x, y)
}

fn start_on(file: &str, table: &Table) -> GameStart {
    GameStart { corners: table.corners.clone(), ..GameStart::of(setup_of(file).on(table, &Terrain::default()), 3) }
}

fn setup_of(file: &str) -> Setup {
    registry::read(file, &[], Purpose::Advise).unwrap()
}

fn figure(id: PieceId, at: (f64, f64)) -> Piece {
    Piece::placed(id, PieceKind::Figure(id.0 as u8), spot(at))
}

fn laid_table() -> Table {
    let figures = [(LUKE, (200.0, 200.0)), (HAN, (200.0, 500.0)), (JANGO, (1000.0, 600.0))];
    let tokens = [(400.0, 200.0), (600.0, 500.0), (800.0, 150.0), (900.0, 400.0)];
    let token = |(id, at)| Piece::placed(PieceId(id), PieceKind::Token(Face::Down), spot(at));
    let pieces = figures.map(|(id, at)| figure(id, at)).into_iter().chain((TOKEN.0..).zip(tokens).map(token));
    let corners = [(0.0, 0.0), (1200.0, 0.0), (1200.0, 800.0), (0.0, 800.0)].map(spot).into();
    Table { time_s: 0.0, pieces: pieces.collect(), corners }
}

/// A session with one client, whose effects are carried out at once.
#[derive(Clone)]
struct Evening {
    start: GameStart,
    rules: &'static dyn Rules,
    session: Session,
    client: ClientId,
    table: Table,
    dice: Vec<SeenDie<VisionFrame>>,
    camera: Option<Camera>,
    errors: SeededRng,
    presses: usize,
    log: Vec<Entry>,
    /// While this is `Some`, plans wait in it.
    held_plans: Option<Vec<PlanRequest>>,
}

fn new_session(start: &GameStart, rules: &'static dyn Rules) -> (Session, ClientId) {
    let mut session = Session::new(MeasuringConfig { rules, game: start.setup.clone(), drawn: Terrain::default() });
    let client = session.join();
    (session, client)
}

impl Evening {
    /// Red is to play.
    fn new() -> Self {
        Self::of(GAME, laid_table())
    }

    fn of(file: &str, table: Table) -> Self {
        let mut evening = Self::starting(start_on(file, &table), table);
        evening.send(Command::Verdict(0));
        evening
    }

    fn starting(start: GameStart, table: Table) -> Self {
        let rules = registry::find(&start.setup.rules).unwrap();
        Self::with_rules(rules, start, table)
    }

    fn with_rules(rules: &'static dyn Rules, start: GameStart, table: Table) -> Self {
        let (session, client) = new_session(&start, rules);
        let mut evening = Self {
            start,
            rules,
            session,
            client,
            table,
            dice: Vec::new(),
            camera: None,
            errors: SeededRng::seeded(1),
            presses: 0,
            log: Vec::new(),
            held_plans: None,
        };
        evening.observe(evening.table.clone());
        let effects = evening.session.begin(evening.start.clone(), rules).unwrap();
        evening.carry_out(effects);
        evening
    }

    /// Takes up the log in a new session, which has seen nothing yet.
    fn resume(&mut self) -> View {
        (self.session, self.client) = new_session(&self.start, self.rules);
        let effects = self.session.resume(self.start.clone(), self.rules, &self.log).unwrap();
        self.carry_out(effects);
        self.view()
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match (effect, &mut self.held_plans) {
                (Effect::Log(record), _) => {
                    if let Record::Play(entry) = *record {
                        self.log.push(entry);
                    }
                }
                (Effect::Plan(request), Some(held)) => held.push(*request),
                (Effect::Plan(request), None) => self.deliver(*request),
            }
        }
    }

    fn deliver(&mut self, request: PlanRequest) {
        let effects = self.session.take_plan(request.id, request.plan());
        self.carry_out(effects);
    }

    fn referee(&self) -> &Referee {
        self.session.referee().unwrap()
    }

    /// Luke has turned over an Ambush, and its enemy stands by him.
    fn ambushed() -> Self {
        let mut evening = Self::new();
        evening.put(LUKE, BY_THE_TOKEN).turn(TOKEN, Face::A).put(ENEMY, (410.0, 205.0)).look();
        evening
    }

    fn look(&mut self) -> View {
        let mut table = self.table.clone();
        for piece in &mut table.pieces {
            piece.at = piece.at.step(self.errors.between(0.0, 6.3), self.errors.between(0.0, 1.0));
            piece.error_mm = 1.0;
        }
        self.observe(table);
        self.view()
    }

    fn observe(&mut self, table: Table) {
        let revision = self.session.observation().revision + 1;
        let camera = self.camera.as_ref().map(|camera| camera.in_frame(&VisionFromGame::identity()));
        let observation = Observation { camera, dice: Some(self.dice.clone()), ..observation_of(&table, revision) };
        let effects = self.session.observe(&observation).unwrap();
        self.carry_out(effects);
    }

    fn set_camera_lost(&mut self, is_lost: bool) {
        let effects = self.session.set_camera_lost(is_lost);
        self.carry_out(effects);
    }

    fn view(&self) -> View {
        self.session.play_view(self.client).unwrap().clone()
    }

    fn submit(&mut self, client: ClientId, revision: Option<u64>, command: Command) -> Reply {
        let Pressed { reply, effects } = self.session.press(Press { client, revision, command });
        self.carry_out(effects);
        reply
    }

    /// Says whether it was done.
    fn attempt(&mut self, command: Command) -> bool {
        self.submit(self.client, Some(self.view().revision), command) == Reply::Done
    }

    fn piece(&mut self, id: PieceId) -> &mut Piece {
        self.table.pieces.iter_mut().find(|piece| piece.id == id).unwrap()
    }

    fn put(&mut self, id: PieceId, at: (f64, f64)) -> &mut Self {
        if self.table.piece(id).is_none() {
            self.table.pieces.push(figure(id, at));
        }
        self.piece(id).at = spot(at);
        self
    }

    fn turn(&mut self, id: PieceId, face: Face) -> &mut Self {
        self.piece(id).kind = PieceKind::Token(face);
        self
    }

    fn pocket(&mut self, id: PieceId) -> &mut Self {
        self.table.pieces.retain(|piece| piece.id != id);
        self
    }

    fn cover(&mut self, id: PieceId) -> &mut Self {
        self.piece(id).seen = false;
        self
    }

    #[track_caller]
    fn send(&mut self, command: Command) -> View {
        assert!(self.attempt(command.clone()), "{command:?}: {:?}", self.view().notice);
        self.view()
    }

    /// Presses the first button whose label has these words.
    #[track_caller]
    fn press(&mut self, words: &str) -> View {
        let view = self.view();
        let buttons: Vec<_> = view.all_buttons().collect();
        let Some(button) = buttons.iter().find(|button| button.label.contains(words)) else {
            panic!("no {words} in {:?} at {}", labels(buttons), view.prompt);
        };
        self.presses += 1;
        self.send(button.command.clone())
    }

    fn known(&self, id: PieceId) -> Option<Piece> {
        self.referee().game().pieces().into_iter().find(|piece| piece.id == id)
    }

    fn is_near(&self, id: PieceId, at: (f64, f64)) -> bool {
        self.known(id).is_some_and(|piece| piece.at.flat_distance_to(spot(at)) < 2.0)
    }

    fn actions_left(&self, id: PieceId) -> u8 {
        self.view().game.pieces.iter().find(|view| view.piece.id == id).unwrap().actions.unwrap().0
    }

    /// All that has been told, in one string.
    fn story(&self) -> String {
        let history = self.referee().history();
        let notes = history.commentary(history.position(), usize::MAX);
        notes.into_iter().map(|note| note.text).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn assert_told(&self, words: &str) {
        assert!(self.story().contains(words), "no {words:?} in {}", self.story());
    }

    /// Nothing is disputed or left to do on the table.
    #[track_caller]
    fn assert_agreed(&mut self) {
        let view = self.view();
        assert_eq!(view.question, None);
        assert!(view.ghosts.iter().all(|ghost| ghost.done), "{:?}", view.ghosts);
    }
}

fn labels<'a>(buttons: impl IntoIterator<Item = &'a Button>) -> Vec<&'a str> {
    buttons.into_iter().map(|button| button.label.as_str()).collect()
}

/// The places that ghosts still ask for.
fn wanted(view: &View) -> Vec<PieceId> {
    view.ghosts.iter().filter(|ghost| !ghost.done).map(|ghost| ghost.piece.id).collect()
}

fn observation_of(table: &Table, revision: u64) -> Observation<VisionFrame> {
    Observation { table: table.in_frame(&VisionFromGame::identity()), revision, ..Observation::default() }
}
