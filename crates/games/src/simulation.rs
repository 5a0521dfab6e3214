//! Whole games played by the computer on a virtual table, one observable step at a time.

use crate::{
    AnyGame, Awaiting, Event, Input, Layout, Outcome, Plan, Problem, Request, Rules, SeededRng, Setup, Strength,
    registry,
};

/// Far more inputs than any game that is going to end needs.
const MOST_STEPS: usize = 200_000;

/// Iterating plays the game.
#[derive(Clone, Debug)]
pub struct Simulation {
    layout: Layout,
    game: AnyGame,
    players: Vec<Strength>,
    rng: SeededRng,
    steps: usize,
}

/// One input and what came of it.
#[derive(Clone, Debug, PartialEq)]
pub struct SimulatedStep {
    pub awaited: Awaiting,
    pub request: Request,
    /// Where the input is a player's choice.
    pub plan: Option<Plan>,
    pub input: Input,
    pub events: Vec<Event>,
}

impl Simulation {
    /// Lays a fresh table and seats one player at each seat. The generator decides everything.
    pub fn new(setup: &Setup, players: &[Strength], rng: SeededRng) -> Result<Self, Problem> {
        Self::of(registry::find(&setup.rules)?, setup, players, rng)
    }

    /// As [`new`](Self::new), for a game that need not be in the registry.
    pub fn of(rules: &dyn Rules, setup: &Setup, players: &[Strength], mut rng: SeededRng) -> Result<Self, Problem> {
        let layout = rules.lay_out(setup, &mut rng)?;
        let game = rules.start(&layout.setup)?;
        let seats = game.view().seats.len();
        let given = players.len();
        if seats != given {
            return Err(Problem::new(format!("this game has {seats} seats, so give it {seats} players, not {given}")));
        }
        Ok(Self { layout, game, players: players.to_vec(), rng, steps: 0 })
    }

    /// The table as it was laid, and what its tokens hide.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The game after the steps so far.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// To play on from another position.
    pub fn game_mut(&mut self) -> &mut AnyGame {
        &mut self.game
    }

    /// `None` until the game is over. If the steps have run out too, it is stuck, which is a fault in its rules.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.game.request() {
            Request::Over(outcome) => Some(outcome),
            _ => None,
        }
    }
}

impl Iterator for Simulation {
    type Item = SimulatedStep;

    fn next(&mut self) -> Option<SimulatedStep> {
        if self.steps == MOST_STEPS {
            return None;
        }
        self.steps += 1;
        let awaited = self.game.awaiting();
        let request = self.game.request();
        let mut plan = None;
        let input = match &request {
            Request::Decision(seat) => {
                let chosen = self.game.plan(*self.players.get(*seat)?, &mut self.rng)?;
                Input::Act(plan.insert(chosen).action.clone())
            }
            Request::Roll(roll) => roll.thrown(&mut self.rng),
            Request::Reveal(tokens) => {
                let piece = *tokens.first()?;
                self.layout.secrets.get(&piece).map_or(Input::NotRevealed, |&face| Input::Revealed { piece, face })
            }
            Request::Chore(task) => task.as_asked(),
            Request::Over(_) => return None,
        };
        let events = self.game.play(&input).ok()?;
        Some(SimulatedStep { awaited, request, plan, input, events })
    }
}
