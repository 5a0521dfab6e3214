//! The rules that differ between skirmish games: moving, aiming and the dice.

use super::map::Map;
use super::routes::Step;
use super::scene::Scene;
use super::strike::{Ban, Blow, Prospect, Shot, Strike};
use super::unit::{Stance, UnitId};
use super::variant::Variant;
use crate::games::{Die, Input, Odds, OddsQuery, Problem, Roll, RollRequest, Seat};

pub trait VariantRules: Variant {
    /// Gives the steps on from any place in a move. The rules and the computer both go by it. `map` is the scene's own,
    /// or the same with other doors open.
    fn stepper<'a>(scene: &'a Scene<Self>, map: &'a Map, unit: UnitId) -> impl Fn(usize, &mut Vec<Step>) + 'a;

    /// Whether one figure could attack another if no third were about.
    fn aim(scene: &Scene<Self>, attacker: Stance, target: Stance) -> Result<Shot, Ban>;

    /// Bans the targets that others take precedence over. `shots` has every enemy on the board.
    fn limit_targets(scene: &Scene<Self>, attacker: Stance, shots: &mut [(UnitId, Result<Shot, Ban>)]);

    /// The allies that could still join in an attack.
    fn helpers(_scene: &Scene<Self>, _strike: &Strike) -> Vec<UnitId> {
        Vec::new()
    }

    /// Whose Force points a figure would spend.
    fn force_source(_scene: &Scene<Self>, _unit: UnitId) -> Option<UnitId> {
        None
    }

    fn prospect(scene: &Scene<Self>, strike: &Strike) -> Prospect;
    fn dice(scene: &Scene<Self>, strike: &Strike) -> RollRequest;
    /// Those dice in words.
    fn roll(scene: &Scene<Self>, strike: &Strike) -> Roll;

    fn judge<A>(scene: &Scene<Self>, strike: &Strike, input: &Input<A>) -> Blow;

    /// Who wins on equal points, and a phrase saying why.
    fn tie_break(_scene: &Scene<Self>) -> Option<(Seat, &'static str)> {
        None
    }

    /// The die that attacks are rolled with.
    fn die() -> Die;

    fn odds(query: OddsQuery) -> Result<Odds, Problem>;
}
