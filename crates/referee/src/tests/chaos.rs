//! Any hands, presses, corrections, undos, crashes and late plans, on two screens, in every game.

use tablesight_games::Strength;

use super::*;

const MEDDLINGS: usize = 400;

struct Chaos {
    evening: Evening,
    clients: [ClientId; 2],
    rng: SeededRng,
    /// What was done, and how often it was taken.
    corrections: usize,
    undos: usize,
    crashes: usize,
}

impl Chaos {
    fn new(game: &str, seed: u64) -> Self {
        let laid = GameStart::practice(&registry::built_in(game, &[], None).unwrap(), seed).unwrap();
        let table = Table { corners: laid_table().corners, ..laid.setup.table() };
        let start = GameStart { corners: table.corners.clone(), ..GameStart::of(laid.setup, seed) };
        let mut evening = Evening::starting(start, table);
        evening.held_plans = Some(Vec::new());
        let clients = [evening.client, evening.session.join()];
        Self { evening, clients, rng: SeededRng::seeded(seed), corrections: 0, undos: 0, crashes: 0 }
    }

    fn meddle(&mut self) {
        self.evening.client = *self.rng.pick(&self.clients).unwrap();
        match self.rng.below(40) {
            0..=11 => self.touch_the_table(),
            12..=14 => self.correct(),
            15 | 16 => self.undo(),
            17 => self.crash(),
            18 => self.evening.set_camera_lost(self.rng.below(3) == 0),
            19..=21 => self.deliver_a_plan(),
            _ => self.press_something(),
        }
    }

    fn some_piece(&mut self) -> (Piece, Spot) {
        let piece = self.rng.pick(&self.evening.table.pieces).cloned().unwrap_or_else(|| figure(LUKE, (0.0, 0.0)));
        let near = piece.at.step(self.rng.between(0.0, 6.3), self.rng.between(0.0, 300.0));
        (piece, near)
    }

    fn touch_the_table(&mut self) {
        let (piece, near) = self.some_piece();
        match self.rng.below(7) {
            0..=2 => _ = self.evening.put(piece.id, (near.x, near.y)),
            3 if matches!(piece.kind, PieceKind::Token(_)) => {
                let face = *self.rng.pick(&[Face::Down, Face::A, Face::B, Face::C, Face::X]).unwrap();
                self.evening.turn(piece.id, face);
            }
            4 => _ = self.evening.pocket(piece.id),
            _ => {
                for ghost in self.evening.view().ghosts.into_iter().filter(|ghost| !ghost.done) {
                    self.evening.pocket(ghost.piece.id);
                    if !ghost.take_away {
                        self.evening.table.pieces.push(ghost.piece);
                    }
                }
            }
        }
        if self.rng.below(3) > 0 {
            self.evening.look();
        }
    }

    fn press_something(&mut self) {
        let view = self.evening.view();
        let (piece, near) = self.some_piece();
        let computer = *self.rng.pick(&[None, Some(Strength::Random)]).unwrap();
        let odd = [
            Command::Redo,
            Command::Tap(near),
            Command::Select(Some(piece.id)),
            Command::Move { piece: piece.id, to: near },
            Command::UseTypedDice(view.dice == DiceSource::Screen),
            Command::Seat { seat: 1, computer },
        ];
        let offered: Vec<_> = view.all_buttons().map(|button| button.command.clone()).collect();
        let commands = if offered.is_empty() || self.rng.below(4) == 0 { &odd[..] } else { &offered };
        let command = self.rng.pick(commands).unwrap().clone();
        self.press(command);
    }

    fn correct(&mut self) {
        let (piece, near) = self.some_piece();
        if self.rng.below(2) == 0 {
            self.press(Command::Select(Some(piece.id)));
        }
        let corrections = self.evening.view().corrections;
        let command = match self.rng.pick(&corrections).filter(|_| self.rng.below(4) > 0) {
            Some(button) => button.command.clone(),
            None => Command::Place(Piece { at: near, ..piece }),
        };
        self.corrections += usize::from(self.press(command));
    }

    fn undo(&mut self) {
        let progress = self.evening.referee().history().progress();
        let has_dice =
            self.evening.view().pending_roll.is_some_and(|pending_roll| !pending_roll.entered.concat().is_empty());
        let could = self.evening.view().can_undo;
        assert_eq!(self.press(Command::Undo), could);
        self.undos += usize::from(!has_dice && self.evening.referee().history().progress() < progress);
    }

    /// Loses the last few lines of the log, as a power cut might, and resumes from the rest.
    fn crash(&mut self) {
        let kept = self.evening.log.len().saturating_sub(self.rng.below(3));
        self.evening.log.truncate(kept);
        self.evening.held_plans = Some(Vec::new());
        self.evening.resume();
        self.clients = [self.evening.client, self.evening.session.join()];
        self.crashes += 1;
        self.assert_log_holds_the_game();
    }

    /// In any order, so some are for positions that play has left.
    fn deliver_a_plan(&mut self) {
        let held = self.evening.held_plans.as_mut().unwrap();
        if !held.is_empty() {
            let request = held.remove(self.rng.below(held.len()));
            self.evening.deliver(request);
        }
    }

    /// Presses twice. Once the first has changed the game or the dice, the second must do nothing.
    fn press(&mut self, command: Command) -> bool {
        let Evening { client, .. } = self.evening;
        let revision = Some(self.evening.view().revision);
        let state = |evening: &Evening| (evening.referee().history().beats(), evening.view().pending_roll);
        let before = state(&self.evening);
        let reply = self.evening.submit(client, revision, command.clone());
        assert_ne!(reply, Reply::Stale);
        if state(&self.evening) != before {
            let after = (self.evening.view(), self.evening.log.len());
            assert_eq!(self.evening.submit(client, revision, command.clone()), Reply::Stale, "{command:?}");
            assert_eq!((self.evening.view(), self.evening.log.len()), after);
        }
        reply == Reply::Done
    }

    fn assert_there_is_a_way_on(&self) {
        let view = self.evening.view();
        let awaits_plan = view.thinking && !self.evening.held_plans.as_ref().unwrap().is_empty();
        assert!(
            !view.prompt.is_empty() && (view.outcome.is_some() || awaits_plan || !view.buttons.is_empty()),
            "{view:?}"
        );
        if view.question.is_some() {
            assert_eq!(self.evening.clone().send(Command::PutBack).question, None);
        }
    }

    fn assert_log_holds_the_game(&self) {
        let mut history = History::new(self.evening.rules.start(&self.evening.start.setup).unwrap());
        for entry in &self.evening.log {
            history.follow(entry).unwrap();
        }
        assert!(history.game() == self.evening.referee().game());
    }
}

fn run(game: &str, seed: u64) -> Chaos {
    println!("{game}, seed {seed}");
    let mut chaos = Chaos::new(game, seed);
    for _ in 0..MEDDLINGS {
        chaos.meddle();
        chaos.assert_there_is_a_way_on();
    }
    chaos.assert_log_holds_the_game();
    chaos
}

/// `TABLESIGHT_FUZZ` multiplies the seeds.
#[test]
#[expect(clippy::disallowed_methods, reason = "the number of seeds comes from outside")]
fn whatever_happens_there_is_a_way_on_and_the_log_holds_the_game() {
    let rounds: u64 = std::env::var("TABLESIGHT_FUZZ").map_or(1, |times| times.parse().unwrap());
    let games = registry::built_in_names();
    for (game, seed) in games.iter().cycle().zip(0..rounds * games.len() as u64) {
        let Chaos { evening, corrections, undos, crashes, .. } = run(game, seed);
        let beats = evening.referee().history().beats();
        assert!(beats > 20 && corrections > 0 && undos > 0 && crashes > 0, "{beats} {corrections} {undos} {crashes}");
    }
}

#[test]
fn the_same_inputs_give_the_same_log_and_views() {
    let [first, second] = [(); 2].map(|()| run("loot", 77).evening);
    assert_eq!(first.log, second.log);
    let as_json = |evening: &Evening| serde_json::to_string(&evening.session.view(evening.client)).unwrap();
    assert_eq!(as_json(&first), as_json(&second));
}
