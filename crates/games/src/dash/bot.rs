//! The computer's choices. Fair play weighs each move with all that it sets off; the best also looks a roll ahead.

use tablesight_core::table::PieceId;

use super::action::Action;
use super::battle::BattleStage;
use super::course::SpaceEffect;
use super::deck::Deck;
use super::evaluation::{Evaluator, LINKS, highest};
use super::expert;
use super::position::{Hop, JUMP, Token, TokenPositions, seat_of};
use super::state::{Dash, MoveKind};
use crate::{Bot, GameRules, Mark, Plan, SeededRng, Strength, Tone, percent};

#[derive(Debug)]
pub struct DashBot;

impl Bot<Dash> for DashBot {
    fn plan(
        &self,
        game: &Dash,
        strength: Strength,
        piece: Option<PieceId>,
        rng: &mut SeededRng,
    ) -> Option<Plan<Action>> {
        match (game.legal_actions().first()?, game.stage()) {
            (Action::Pass, _) => Some(Plan::press(Action::Pass, "No token can move, so pass.")),
            (_, BattleStage::Call(deck, card)) => game.choose_category(deck, card, strength, rng),
            _ => game.choose_move(strength, piece.and_then(|piece| game.token_of(piece)), rng),
        }
    }
}

impl Dash {
    /// `only` keeps to one token's move, if it has one.
    fn choose_move(&self, strength: Strength, only: Option<Token>, rng: &mut SeededRng) -> Option<Plan<Action>> {
        let mut choices = self.choices();
        if choices.iter().any(|(hop, _)| Some(hop.token) == only) {
            choices.retain(|(hop, _)| Some(hop.token) == only);
        }
        let evaluator = Evaluator::of(self);
        let position = self.position();
        let seat = self.chooser();
        let by = |value: &dyn Fn(&TokenPositions) -> f64| {
            highest(choices.iter().copied(), |choice| evaluator.expect(&position, *choice, LINKS, value))
        };
        let (hop, how) = match strength {
            Strength::Random => *rng.pick(&choices)?,
            _ if choices.len() == 1 => choices[0],
            Strength::Fair => by(&|end| evaluator.lead(end, seat))?,
            Strength::Best => by(&|end| evaluator.outlook(end, seat))?,
            Strength::Expert => expert::choose(self, &choices, rng),
        };
        let name = self.name(hop.token);
        let place = self.place(hop.token, hop.to);
        let deed = if how == MoveKind::SentBack {
            format!("Send {name} back to {place}")
        } else {
            format!("Move {name} to {place}")
        };
        let why = format!("{deed}{}, because {}.", self.remark(hop, how), self.why_move(hop, how, strength));
        let moves = (hop.to != position.step(hop.token)).then(|| self.piece_on(hop.token, hop.to));
        let marks = self.path_marks(hop, how).into_iter().map(|mark| Mark::new(mark.shape, Tone::Hint, "")).collect();
        Some(Plan { action: Action::of(how, hop, None), why, moves, marks })
    }

    fn why_move(&self, hop: Hop, how: MoveKind, strength: Strength) -> String {
        let position = self.position();
        let Hop { token, to, .. } = hop;
        let after = position.after(hop);
        let from = position.step(token);
        let lane = position.lane(token);
        let danger = |position: &TokenPositions| self.hunters(position, seat_of(token), position.cell(token)).len();
        let lucky_rolls = |position: &TokenPositions| {
            let is_lucky = |roll: &usize| {
                let hop = position.forwards(token, *roll);
                hop.to == lane.falcon()
                    || self.config.house.meets(position, token, hop.to, MoveKind::Die) != (None, None)
            };
            (1..=6).filter(is_lucky).count()
        };
        match self.config.house.meets(&position, token, to, how) {
            _ if after.has_won(seat_of(token)) => "that wins the race".into(),
            _ if after.is_home(token) => "that is the exact roll it needs".into(),
            _ if to == from => "that keeps the other tokens where they are".into(),
            (Some(rival), _) => {
                format!("it battles {} there for a Super Boost", self.name(rival))
            }
            (_, Some(SpaceEffect::Jump)) => format!("R2-D2 then takes it {JUMP} further"),
            (_, Some(SpaceEffect::Attack)) if after.attacks(seat_of(token)).next().is_some() => {
                "C-3PO then sends an opponent back".into()
            }
            _ if self
                .choices()
                .iter()
                .all(|(other, _)| seat_of(other.token) == seat_of(token) && position.step(other.token) == from) =>
            {
                "there is no other move".into()
            }
            _ if strength == Strength::Random => "luck picked it".into(),
            _ if how == MoveKind::SentBack => {
                format!("that costs {} {} of its steps", self.seat_name(seat_of(token)), from - to)
            }
            _ if to > lane.base => "nobody can attack it on the ladder".into(),
            _ if danger(&after) < danger(&position) => "fewer opponents can land on it there".into(),
            _ if lucky_rolls(&after) > lucky_rolls(&position) => {
                format!("from there {} of the 6 rolls reach something good", lucky_rolls(&after))
            }
            _ => format!("no other move gains more, and it then has {} steps to go", lane.falcon() - to),
        }
    }

    /// Knows only its own card, and which cards have been used (D12).
    fn choose_category(
        &self,
        deck: &Deck,
        card: usize,
        strength: Strength,
        rng: &mut SeededRng,
    ) -> Option<Plan<Action>> {
        let others = self.cards.next_pile();
        let strongest = |against: &[usize]| {
            highest(0..deck.categories.len(), |category| {
                let (wins, draws) = deck.record(card, *category, against);
                wins as f64 + draws as f64 / 2.0
            })
        };
        let category = match strength {
            Strength::Random => rng.below(deck.categories.len()),
            Strength::Fair => strongest(&Vec::from_iter(0..deck.cards.len()))?,
            Strength::Best | Strength::Expert => strongest(others)?,
        };
        let call = deck.call(card, category);
        let (wins, _) = deck.record(card, category, others);
        let odds = percent(self.chance_of_call(deck, card, category));
        let why = format!("Call {call}, because it beats {wins} of the {} cards left ({odds}).", others.len());
        Some(Plan::press(Action::Call(category), why))
    }
}
