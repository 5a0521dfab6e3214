//! The race as the expert's search sees it.

use std::sync::Arc;

use super::action::Action;
use super::config::Config;
use super::evaluation::{CALLER_WINS, Evaluator, LINKS, highest};
use super::position::{Hop, TokenPositions};
use super::state::{Dash, MoveKind, Pending};
use crate::search::{Choice, Lookahead, best_choice};
use crate::{GameRules, Input, Request, Seat, SeededRng};

const NODES: usize = 12_000;
/// After this one.
const ROUNDS: u32 = 3;

pub fn choose(game: &Dash, moves: &[(Hop, MoveKind)], rng: &mut SeededRng) -> (Hop, MoveKind) {
    // With no deck, a battle is one roll that says who won.
    let game = Dash { config: Arc::new(Config { deck: None, ..Config::clone(&game.config) }), ..game.clone() };
    let last_round = game.round.saturating_add(ROUNDS);
    let mut race = Race { seat: game.chooser(), last_round, evaluator: Evaluator::of(&game) };
    let outlook = |end: &TokenPositions| race.evaluator.outlook(end, race.seat);
    // The next roll is gone through exactly, which steadies what the samples say.
    let choice = |&(hop, how): &(Hop, MoveKind)| Choice {
        leads_to: moved(&game, hop, how),
        merit: race.evaluator.expect(&game.position(), (hop, how), LINKS, &outlook),
    };
    let choices: Vec<_> = moves.iter().map(choice).collect();
    moves[best_choice(&mut race, &choices, rng)]
}

fn moved(game: &Dash, hop: Hop, how: MoveKind) -> Dash {
    // Where it stands within its space is of no account, and slow to work out.
    carried(game.after(Input::Act(Action::of(how, hop, Some(game.spots[hop.token])))))
}

/// The game once every token that the rules move has arrived.
fn carried(mut game: Dash) -> Dash {
    while let Request::Chore(task) = game.request() {
        game = game.after(task.as_asked());
    }
    game
}

struct Race {
    seat: Seat,
    last_round: u32,
    evaluator: Evaluator,
}

impl Race {
    fn after_greedy_move(&self, game: &Dash) -> Dash {
        let position = game.position();
        let seat = game.chooser();
        let lead = |choice: &_| self.evaluator.expect(&position, *choice, 1, &|end| self.evaluator.lead(end, seat));
        match highest(game.choices().into_iter(), lead) {
            Some((hop, how)) => moved(game, hop, how),
            None => game.after(Input::Act(Action::Pass)),
        }
    }
}

impl Lookahead<Dash> for Race {
    fn nodes(&self) -> usize {
        NODES
    }

    fn play_on(&mut self, game: &Dash, _: &mut SeededRng) -> Dash {
        self.after_greedy_move(game)
    }

    fn outcomes(&mut self, game: &Dash) -> Vec<(Dash, f64)> {
        if let Some(Pending::Battle { .. }) = game.pending.last() {
            let won_by = |side| carried(game.after(Input::Verdict(side)));
            return vec![(won_by(0), CALLER_WINS), (won_by(1), 1.0 - CALLER_WINS)];
        }
        // The luck of a roll only shows once the token has moved.
        (1..=6).map(|face| (self.after_greedy_move(&game.after(Input::Rolled(vec![vec![face]]))), 1.0 / 6.0)).collect()
    }

    fn is_far_enough(&self, game: &Dash) -> bool {
        game.round > self.last_round
    }

    fn evaluate(&self, game: &Dash) -> f64 {
        self.evaluator.lead(&game.position(), self.seat)
    }
}
