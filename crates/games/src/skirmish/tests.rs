//! A small table for trying out rules, and the tests of what both games share.

pub use super::action::{Action, Reason};
pub use super::state::Fact;
use tablesight_core::table::Piece;

use super::state::{Stage, Status};
use super::*;
use crate::heroscape::Heroscape;
use crate::miniatures::Miniatures;
use crate::*;

/// A game in the first player's phase, in which figures go by their letters.
pub struct TestGame<V: VariantRules>(pub Skirmish<V>);

impl<V: VariantRules> std::ops::Deref for TestGame<V> {
    type Target = Skirmish<V>;

    fn deref(&self) -> &Skirmish<V> {
        &self.0
    }
}

impl<V: VariantRules> TestGame<V> {
    /// Each figure is a letter, a cell and what its card adds to `card`: "A C4 melee=true force=1". Capitals are the
    /// first player's. `board` is the body of the file's `[board]`, and anything after it.
    pub fn new(card: &str, board: &str, figures: &[&str]) -> Self {
        let mut cards = String::new();
        let mut sides = [String::from("[[player]]\n"), String::from("[[player]]\n")];
        for figure in figures {
            let words: Vec<_> = figure.split(' ').collect();
            let fields = card.split(' ').chain(words[2..].iter().copied()).map(|field| field.split_once('=').unwrap());
            let fields: std::collections::BTreeMap<_, _> = fields.collect();
            cards += &format!("[[card]]\nname = \"card {}\"\n", words[1]);
            cards.extend(fields.iter().map(|(key, value)| format!("{key} = \"{value}\"\n")));
            sides[usize::from(figure.starts_with(char::is_lowercase))] += &format!(
                "[[player.character]]\nname = \"{}\"\ncard = \"card {1}\"\nat = \"{1}\"\n",
                words[0], words[1]
            );
        }
        let text = format!("{cards}{}[board]\n{board}", sides.concat());
        let setup = Skirmish::<V>::read(GameText(&text), &[], Purpose::Advise).unwrap();
        let mut game = Skirmish::start(serde_json::from_value(setup.config.clone()).unwrap(), &setup);
        game.apply(&Fact::PhaseBegan { seat: 0, activations: V::ACTIVATIONS });
        Self(game)
    }

    pub fn id(&self, name: &str) -> UnitId {
        self.config.units.iter().position(|unit| *unit.name == *name).unwrap()
    }

    pub fn cell(&self, name: &str) -> usize {
        self.map().board().named(name).unwrap()
    }

    pub fn of(&self, name: &str) -> Status {
        self.status[self.id(name)]
    }

    pub fn play(&mut self, input: Input<Action>) -> Result<&mut Self, Reason> {
        self.request().admits(&input).unwrap();
        if let Input::Act(action) = &input {
            self.check(action)?;
        }
        for fact in self.resolve(input).iter() {
            self.0.apply(fact);
        }
        Ok(self)
    }

    pub fn act(&mut self, action: Action) -> &mut Self {
        self.play(Input::Act(action)).unwrap()
    }

    pub fn roll(&mut self, faces: &[&[u16]]) -> &mut Self {
        self.play(Input::Rolled(faces.iter().map(|faces| faces.to_vec()).collect())).unwrap()
    }

    pub fn go(&mut self, name: &str, to: &str) -> Result<&mut Self, Reason> {
        self.play(Input::Act(Action::Move { unit: self.id(name), to: self.cell(to) }))
    }

    pub fn attack(&mut self, name: &str, target: &str) -> Result<&mut Self, Reason> {
        self.play(Input::Act(Action::Attack { unit: self.id(name), target: self.id(target), combined: false }))
    }

    pub fn pass(&mut self, name: &str) -> &mut Self {
        self.act(Action::Activate(self.id(name))).act(Action::EndTurn)
    }

    /// Plays rounds in which nobody does anything.
    pub fn idle(&mut self, rounds: u32) -> &mut Self {
        let last = self.round + rounds;
        while self.round < last {
            match self.stage {
                Stage::Initiative => self.roll(&[&[20], &[1]]),
                Stage::Choosing(seat) => self.act(Action::First(seat)),
                Stage::Phase { seat, .. } => {
                    let unit = self.ready(seat).next().unwrap().unit;
                    self.act(Action::Activate(unit)).act(Action::EndTurn)
                }
                Stage::Over(_) => break,
            };
        }
        self
    }

    pub fn cost(&self, name: &str, to: &str) -> Option<u16> {
        self.situation().routes(self.stance(self.id(name))?).to(self.cell(to)).map(|route| route.cost)
    }

    pub fn shot(&self, name: &str, target: &str) -> Result<Shot, Ban> {
        let shots = self.situation().shots(self.stance(self.id(name)).unwrap());
        shots.into_iter().find(|(enemy, _)| *enemy == self.id(target)).unwrap().1
    }

    pub fn plan(&self, strength: Strength, rng: &mut SeededRng) -> Option<Plan<Action>> {
        SkirmishBot.plan(&self.0, strength, None, rng)
    }

    /// `None` while the game goes on.
    pub fn winners(&self) -> Option<Vec<usize>> {
        if let Awaiting::Over(outcome) = self.awaiting() { Some(outcome.winners) } else { None }
    }

    pub fn labels(&self) -> Vec<String> {
        self.view().marks.into_iter().map(|Mark { label, .. }| label).filter(|label| !label.is_empty()).collect()
    }
}

fn duel(figures: &[&str]) -> TestGame<Miniatures> {
    TestGame::new(
        "cost=10 hit_points=30 defense=15 attack=5 damage=10",
        "grid = 'squares'\ncolumns = 20\nrows = 8",
        figures,
    )
}

fn moved(game: &TestGame<Miniatures>, name: &str, x_squares: f64) -> Piece {
    let piece = game.piece(game.stance(game.id(name)).unwrap());
    Piece { at: piece.at.step(0.0, x_squares * 25.4), ..piece }
}

#[test]
fn a_figure_put_down_is_a_nudge_a_move_or_a_stray() {
    let game = duel(&["A B2", "a K5"]);
    assert_eq!(game.read_move(&moved(&game, "A", 0.3)), MoveMeaning::Nudge);
    assert_eq!(
        game.read_move(&moved(&game, "A", 2.2)),
        MoveMeaning::Act(Action::Move { unit: 0, to: game.cell("D2") })
    );
    let out_of_turn = Reason::MovedOutOfTurn { to: game.cell("L5"), why: Box::new(Reason::TurnOf(0)) };
    assert_eq!(game.explain(&out_of_turn).0, "It is on L5 now. It is Red's turn.");
    assert_eq!(game.read_move(&moved(&game, "a", 1.0)), MoveMeaning::Stray(out_of_turn));
    assert_eq!(game.read_move(&moved(&game, "A", -4.0)), MoveMeaning::Stray(Reason::LeftBoard(0)));
    assert_eq!(game.explain(&Reason::LeftBoard(0)).0, "A is off the board.");
}

#[test]
fn a_figure_between_two_cells_gets_a_question_and_not_a_guess() {
    let game = duel(&["A B2", "a K5"]);
    for (squares, labels) in [(2.48, ["On D2", "On E2"]), (0.48, ["Still on B2", "On C2"])] {
        let MoveMeaning::Unsure { offers, .. } = game.read_move(&moved(&game, "A", squares)) else { panic!("a guess") };
        assert_eq!(offers.iter().map(|offer| offer.label.as_str()).collect::<Vec<_>>(), labels);
        assert!(offers.iter().all(|offer| game.check(&offer.action).is_ok()));
    }
}

#[test]
fn moving_the_next_figure_ends_the_last_ones_turn_but_never_the_other_sides() {
    let mut game = duel(&["A B2", "B B4", "C B6", "a K5"]);
    game.go("A", "C2").unwrap().go("B", "C4").unwrap();
    assert!(game.of("A").activated && !game.of("B").activated);
    assert_eq!(game.go("C", "C6").err(), Some(Reason::GoesNext(1)));
    assert_eq!(game.explain(&Reason::GoesNext(1)).0, "Blue goes next.");
}

#[test]
fn a_move_that_the_players_allow_happens_and_keeps_the_attack() {
    let mut game = duel(&["A A1", "a T8"]);
    let too_far = Action::Move { unit: 0, to: game.cell("P1") };
    let reason = game.check(&too_far).unwrap_err();
    assert_eq!(reason, Reason::OutOfReach { to: Stance { unit: 0, cell: game.cell("P1") }, allowance: 12 });
    assert!(game.explain(&reason).0.starts_with("P1 is out of reach"));
    for fact in game.resolve(Input::Act(too_far)).iter() {
        game.0.apply(fact);
    }
    assert!(game.of("A").cell == Some(game.cell("P1")) && game.attack("A", "a").is_ok());
}

#[test]
fn bringing_back_the_last_figure_takes_a_finished_game_up_again() {
    let mut game = duel(&["A B2", "a K5 hit_points=10"]);
    assert_eq!(game.attack("A", "a").unwrap().roll(&[&[15]]).winners(), Some(vec![0]));
    let back = game.corrections(None).into_iter().find(|way| way.label == "a was not defeated").unwrap();
    for fact in &back.facts {
        game.0.apply(fact);
    }
    assert_eq!((game.winners(), game.decider()), (None, Some(1)));
}

#[test]
fn placing_the_board_again_keeps_every_figure_in_its_cell() {
    let mut game = duel(&["A B2", "a K5"]);
    let before = game.pieces()[0].at;
    let stick = crate::USUAL_STICK;
    let board_corners = game.config.board.landmarks().map(|corner| corner.step(0.0, 40.0)).into();
    let facts = game.amend(&Amendment::Remeasure { stick, terrain: Default::default(), board_corners });
    for fact in facts.iter() {
        game.0.apply(fact);
    }
    assert!(game.pieces()[0].at.distance_to(before.step(0.0, 40.0)) < 1e-9);
}

#[test]
fn the_set_up_guide_names_whoever_is_misplaced() {
    let setup = registry::built_in("miniatures", &[], None).unwrap();
    let mut laid = setup.lay_out(&mut SeededRng::seeded(1)).unwrap().setup;
    laid.pieces[0].at.x += 5.0 * 25.4;
    laid.pieces.pop();
    let faults: Vec<_> =
        laid.inspect().unwrap().into_iter().filter(|check| !check.ok).map(|check| check.text).collect();
    assert!(faults[0].starts_with("Jedi is") && faults[1] == "I cannot see Trooper 4 (figure 14).", "{faults:?}");
}

#[test]
fn the_users_own_cards_become_a_squad_on_the_menu() {
    let editor_support = registry::find("heroscape").unwrap().editor_support().unwrap();
    let sheet = "Name,HP,Defense,Attack,Damage,Qty\nEwok,10,13,0,10,";
    let compose = |count: &str| {
        let cards = editor_support.form().read_sheet(format!("{sheet}{count}").as_bytes()).unwrap();
        editor_support.compose(&editor_support.menu(&[], &cards).suggest(2, &[]), &cards)
    };
    assert_eq!(compose("3").unwrap().needs().unwrap()[2].name, "Ewok 3");
    assert!(compose("12").unwrap_err().message.contains("costs 108 points"));
    let squares = registry::built_in("miniatures", &[], None).unwrap().board().unwrap().board;
    assert!(editor_support.with_board(&compose("3").unwrap(), squares).unwrap_err().message.contains("hexes"));
}

#[test]
fn a_fault_in_a_game_file_is_named_with_its_line() {
    let file = "rules = 'miniatures'\n[[player]]\n[[player.character]]\ncard = 'Jedi'\nfigure = 3\nat = 'C9'\n";
    assert_eq!(registry::read(file, &[], Purpose::Play).unwrap().pieces.len(), 1);
    for (right, wrong, line, words) in
        [("Jedi", "Jeid", 4, "Did you mean"), ("3", "0", 5, "1 to 99"), ("C9", "A1", 6, "cannot stand")]
    {
        let problem = registry::read(&file.replace(right, wrong), &[], Purpose::Play).unwrap_err();
        assert!(problem.line == Some(line) && problem.message.contains(words), "{problem}");
    }
}

#[test]
fn a_misspelt_start_or_a_door_among_the_marks_is_refused_but_a_note_is_not() {
    let read = |mark: &str| {
        let board =
            format!("grid = squares\ncolumns = 9\nrows = 9\n[board.marks]\nstart-1 = ['A1:A9']\n{mark} = ['I1:I9']");
        registry::read(&format!("rules = miniatures\n[board]\n{board}"), &[], Purpose::Play)
    };
    assert!(read("strat-2").unwrap_err().message.contains("Did you mean \"start-2\"?"));
    assert!(read("doors").unwrap_err().message.contains("above [marks]"));
    assert!(read("treasure").is_ok());
}

#[test]
fn the_example_games_can_be_played() {
    for text in [
        include_str!("../../../../models/miniatures/example.toml"),
        include_str!("../../../../models/heroscape/example.toml"),
    ] {
        let setup = registry::read(text, &[], Purpose::Play).unwrap();
        let mut simulation = Simulation::new(&setup, &[Strength::Fair; 2], SeededRng::seeded(1)).unwrap();
        assert!(simulation.by_ref().filter_map(|step| step.plan).all(|plan| plan.why.ends_with('.')));
        assert!(simulation.outcome().is_some());
    }
}

/// Out of ten games, changing seats each time.
fn wins_of_best(setup: &Setup, against: Strength) -> usize {
    let wins = |seed: &u64| {
        let seat = *seed as usize % 2;
        let mut players = [against; 2];
        players[seat] = Strength::Best;
        let mut simulation = Simulation::new(setup, &players, SeededRng::seeded(*seed)).unwrap();
        simulation.by_ref().for_each(drop);
        simulation.outcome().unwrap().winners == [seat]
    };
    (0..10).filter(wins).count()
}

#[test]
fn the_computer_beats_chance_from_either_seat() {
    for name in [Skirmish::<Miniatures>::NAME, Skirmish::<Heroscape>::NAME] {
        assert!(wins_of_best(&registry::built_in(name, &[], None).unwrap(), Strength::Random) >= 8, "{name}");
    }
}

#[test]
fn the_best_player_beats_the_fair_one_more_often_than_not() {
    let setup = registry::built_in("miniatures", &[], None).unwrap();
    assert!(wins_of_best(&setup, Strength::Fair) > 5);
}
