//! What the two-sided board games share: squads bought with points, rounds of activations, moves, attacks and an
//! opponent. A [`Variant`] supplies the cards, the geometry and the dice.

mod by_hand;
mod config;
mod deploy;
mod file;
mod flow;
mod map;
mod offers;
mod opponent;
mod routes;
mod scene;
mod state;
#[cfg(test)]
pub mod tests;
mod variant;
mod view;
mod wayfinding;
mod words;

pub use config::{Armoury, COUNT, Config, NAME, Profile, SQUAD, Unit};
pub use flow::D20;
pub use map::Map;
pub use routes::{FALL, Step};
pub use scene::{SPEED, Scene};
pub use state::{Action, Cause, Fact, Progress, Skirmish, Strike};
pub use variant::{Ban, Blow, Ending, Prospect, Shot, Stance, UnitId, Variant};

use crate::games::{
    Advice, Amendment, Awaiting, Check, Choices, Correction, Game, GameText, GameView, Generator, Input, Layout, Menu,
    Needed, Note, Odds, OddsQuery, Plan, Problem, Purpose, Reading, Refusal, Role, Scribe, Setup, Strength, Threat,
    Workshop,
};
use crate::geometry::Spot;
use crate::table::{Piece, PieceId, PieceKind};

impl<V: Variant> Game for Skirmish<V> {
    const NAME: &'static str = V::BUILT_INS[0].0;
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = V::BUILT_INS;
    type Config = Config<V>;
    type Action = Action;
    type Fact = Fact;

    fn menu(options: &[String]) -> Menu {
        Armoury::<V>::NEW.menu(options, &[])
    }

    fn compose(choices: &Choices) -> Result<Setup, Problem> {
        Armoury::<V>::NEW.compose(choices, &[])
    }

    fn read(text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
        file::read::<V>(text, options, purpose)
    }

    fn needs(config: &Config<V>) -> Vec<Needed> {
        let need = |unit: &Unit<_>| Needed {
            kind: PieceKind::Figure(unit.figure),
            name: unit.name.clone(),
            seat: Some(unit.seat),
            role: Role::Hero,
        };
        config.units.iter().map(need).collect()
    }

    fn lay_out(config: &Config<V>, setup: &Setup, generator: &mut Generator) -> Layout {
        deploy::lay_out(config, setup, generator)
    }

    fn inspect(config: &Config<V>, setup: &Setup) -> Vec<Check> {
        Self::on_table(config.clone(), &setup.board_corners, &setup.pieces).checks(setup)
    }

    /// With nobody on the board, the squads start in their zones, to be moved on screen or put where they are shown.
    fn start(config: Config<V>, setup: &Setup) -> Self {
        let mut game = Self::on_table(config, &setup.board_corners, &setup.pieces);
        if game.standing().next().is_none() {
            game.deploy(&mut Generator::seeded(0));
        }
        game
    }

    fn survey(config: Config<V>, setup: &Setup) -> Self {
        Self { surveyed: setup.pieces.clone(), ..Self::on_table(config, &setup.board_corners, &setup.pieces) }
    }

    fn odds(query: OddsQuery) -> Result<Odds, Problem> {
        V::odds(query)
    }

    fn awaiting(&self) -> Awaiting<Action> {
        self.scene().awaiting()
    }

    fn check(&self, action: &Action) -> Result<(), Refusal> {
        self.scene().check(action)
    }

    fn resolve(&self, input: Input<Action>) -> Vec<Fact> {
        let mut scribe = Scribe::new(self);
        scribe.take(input);
        scribe.into_facts()
    }

    fn evolve(&mut self, fact: &Fact) {
        self.apply(fact);
    }

    fn describe(&self, fact: &Fact) -> Note {
        self.note(fact)
    }

    fn pieces(&self) -> Vec<Piece> {
        self.standing().map(|stance| self.piece(stance)).collect()
    }

    fn read_move(&self, piece: &Piece) -> Reading<Action> {
        self.read_piece(piece)
    }

    fn same_cell(&self, piece: &Piece, wanted: &Piece) -> Option<bool> {
        self.unit_of(wanted.id).map(|unit| self.snap(unit, piece) == self.snap(unit, wanted))
    }

    fn amend(&self, amendment: &Amendment) -> Vec<Fact> {
        self.amended(amendment)
    }

    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction<Fact>> {
        self.ways_to_correct(piece)
    }

    fn view(&self) -> GameView {
        self.scene().view()
    }

    fn advice(&self) -> Advice {
        self.scene().advice()
    }

    fn plan(&self, strength: Strength, generator: &mut Generator) -> Option<Plan<Action>> {
        self.scene().plan(strength, generator, None)
    }

    fn hint_for(&self, piece: PieceId) -> Option<Plan<Action>> {
        self.scene().plan(Strength::Best, &mut Generator::seeded(0), self.unit_of(piece))
    }

    fn threats(&self, spot: Spot) -> Vec<Threat> {
        self.scene().threats(spot)
    }
}
