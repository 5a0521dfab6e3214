//! Every rule and ruling, on our board: R2-D2 is on steps 4, 17, 30 and 43, C-3PO on 9, 22, 35 and 48, the ladder's
//! base on 52 and the Falcon on 58. Blue's step n is Red's step n + 13.

mod battles;
mod files;
mod moving;
mod playing;
mod table;

use super::action::{Action, Reason};
use super::bot::DashBot;
use super::config::Config;
use super::course::LaneStep;
use super::position::Token;
use super::state::{Dash, Fact};
use crate::*;

const RED: Token = 0;
const BLUE: Token = 4;
const GREEN: Token = 8;
const REAL_CARDS: &str = "with = [\"real-cards\"]\n";

fn game_of(setup: &Setup) -> Dash {
    Dash::new(serde_json::from_value::<Config>(setup.config.clone()).unwrap(), setup)
}

fn setup_of(head: &str, steps: &[&[LaneStep]]) -> Setup {
    let players: String = steps.iter().map(|steps| format!("[[player]]\nsteps = {steps:?}\n")).collect();
    registry::read(&format!("rules = \"dash\"\n{head}\n{players}"), &[], Purpose::Advise).unwrap()
}

/// Red is about to roll.
fn race_with(head: &str, steps: &[&[LaneStep]]) -> Dash {
    let mut game = game_of(&setup_of(head, steps));
    game.evolve(&Fact::TurnBegan { seat: 0, round: 1 });
    game
}

fn race(steps: &[&[LaneStep]]) -> Dash {
    race_with(REAL_CARDS, steps)
}

impl Dash {
    fn give(&mut self, input: Input<Action>) -> &mut Self {
        self.request().admits(&input).unwrap();
        if let Input::Act(action) = &input {
            self.check(action).unwrap();
        }
        for fact in self.resolve(input).iter() {
            self.evolve(fact);
        }
        self
    }

    fn roll(&mut self, faces: &[u16]) -> &mut Self {
        self.give(Input::Rolled(faces.iter().map(|face| vec![*face]).collect()))
    }

    fn plan(&self, strength: Strength, rng: &mut SeededRng) -> Option<Plan<Action>> {
        DashBot.plan(self, strength, None, rng)
    }

    fn movers(&self) -> Vec<Token> {
        self.offers().iter().filter_map(|offer| self.token_of(offer.actor?)).collect()
    }

    /// Takes the offer that moves a token.
    fn pick(&mut self, token: Token) -> &mut Self {
        let offer = self.offers().into_iter().find(|offer| offer.actor == Some(self.piece(token).id)).unwrap();
        self.give(Input::Act(offer.action))
    }

    fn go(&mut self, face: u16, token: Token) -> &mut Self {
        self.roll(&[face]).pick(token)
    }

    fn carry(&mut self) -> &mut Self {
        let Awaiting::Chore(chore) = self.awaiting() else { panic!("{:?}", self.awaiting()) };
        self.give(chore.as_asked())
    }

    fn caller_wins(&mut self) -> &mut Self {
        self.give(Input::Verdict(0)).carry()
    }

    fn holder_wins(&mut self) -> &mut Self {
        self.give(Input::Verdict(1)).carry()
    }

    fn at(&self, token: Token) -> LaneStep {
        self.steps[token].unwrap()
    }

    /// The seats that must roll or draw, in order.
    fn throwers(&self) -> Vec<Seat> {
        let Awaiting::Chance(roll) = self.awaiting() else { panic!("{:?}", self.awaiting()) };
        roll.throws.iter().filter_map(|throw| throw.seat).collect()
    }

    fn is_to_roll(&self, seat: Seat) -> bool {
        self.pending.is_empty() && self.throwers() == [seat]
    }

    fn winners(&self) -> Option<Vec<Seat>> {
        self.outcome.clone().map(|outcome| outcome.winners)
    }
}
