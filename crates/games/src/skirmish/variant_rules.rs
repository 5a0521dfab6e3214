//! The rules that differ between skirmish games: moving, aiming and the dice.

use super::map::Map;
use super::routes::MoveStep;
use super::situation::Situation;
use super::strike::{Ban, Shot, Strike, StrikeOdds, StrikeResult};
use super::unit::{Stance, UnitId};
use super::variant::Variant;
use crate::{Die, Input, Odds, OddsQuery, Problem, Roll, RollRequest, Seat};

pub trait VariantRules: Variant {
    /// Gives the steps on from any place in a move. The rules and the computer both go by it. `map` is the situation's own,
    /// or the same with other doors open.
    fn stepper<'a>(
        situation: &'a Situation<Self>,
        map: &'a Map,
        unit: UnitId,
    ) -> impl Fn(usize, &mut Vec<MoveStep>) + 'a;

    /// Whether one figure could attack another if no third were about.
    fn aim(situation: &Situation<Self>, attacker: Stance, target: Stance) -> Result<Shot, Ban>;

    /// Bans the targets that others take precedence over. `shots` has every enemy on the board.
    fn limit_targets(situation: &Situation<Self>, attacker: Stance, shots: &mut [(UnitId, Result<Shot, Ban>)]);

    /// The allies that could still join in an attack.
    fn helpers(_scene: &Situation<Self>, _strike: &Strike) -> Vec<UnitId> {
        Vec::new()
    }

    /// Whose Force points a figure would spend.
    fn force_source(_scene: &Situation<Self>, _unit: UnitId) -> Option<UnitId> {
        None
    }

    fn strike_odds(situation: &Situation<Self>, strike: &Strike) -> StrikeOdds;
    fn dice(situation: &Situation<Self>, strike: &Strike) -> RollRequest;
    /// Those dice in words.
    fn roll(situation: &Situation<Self>, strike: &Strike) -> Roll;

    fn judge<A>(situation: &Situation<Self>, strike: &Strike, input: &Input<A>) -> StrikeResult;

    /// Who wins on equal points, and a phrase saying why.
    fn tie_break(_scene: &Situation<Self>) -> Option<(Seat, &'static str)> {
        None
    }

    /// The die that attacks are rolled with.
    fn die() -> Die;

    fn odds(query: OddsQuery) -> Result<Odds, Problem>;
}
