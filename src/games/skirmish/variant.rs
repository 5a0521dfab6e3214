//! What sets one skirmish game apart from another.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Map, Profile, Scene, Step, Strike};
use crate::games::cards::{Card, Form};
use crate::games::{Die, Input, Odds, OddsQuery, Problem, Roll, Seat};
use crate::geometry::board::{Board, Brush, CellId};

/// A figure's place in the config's list.
pub type UnitId = usize;

pub trait Variant: Clone + Debug + PartialEq + Send + Sync + 'static {
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])];
    const TITLE: &'static str;
    const BLURB: &'static str;
    /// The name, title and blurb of each house rule that the menu offers.
    const OPTIONS: &'static [[&'static str; 3]];
    const FORM: Form;
    /// The example cards and board, as TOML.
    const CARDS: &'static str;
    const BOARD: &'static str;

    /// How many figures a side activates before the other's turn.
    const ACTIVATIONS: u8;
    /// The winner of the initiative says who goes first, rather than simply going first.
    const WINNER_CHOOSES: bool;
    /// The longest move of a figure that does not attack.
    const RUN: u16;
    const MOVES_AFTER_ATTACK: bool;
    /// An attack that does no harm still restarts the count of quiet rounds.
    const ANY_ATTACK_COUNTS: bool;
    /// How moves are counted, to follow "can move 6".
    const MOVE_RULE: &'static str;

    type Stats: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync;
    type House: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync;
    /// Whatever makes sight quick to work out. It is made again when a door moves.
    type Obstacles: Debug + Send + Sync;

    fn brushes() -> Vec<Brush>;
    fn check_board(board: &Board) -> Result<(), &'static str>;
    fn tick(house: &mut Self::House, option: &str);
    fn ending(house: &Self::House) -> Ending;
    fn profile(card: &Card, house: &Self::House) -> Result<Profile<Self::Stats>, Problem>;
    fn detail(profile: &Profile<Self::Stats>) -> String;
    /// Any rule about a squad besides its cost.
    fn check_squad(_squad: &[&Self::Stats]) -> Result<(), &'static str> {
        Ok(())
    }
    fn odds(query: OddsQuery) -> Result<Odds, Problem>;
    /// The die that attacks are rolled with.
    fn die() -> Die;

    fn obstacles(map: &Map) -> Self::Obstacles;
    /// Gives the steps on from any place in a move. The rules and the computer both go by it. `map` is the scene's own,
    /// or the same with other doors open.
    fn stepper<'a>(scene: &'a Scene<Self>, map: &'a Map, unit: UnitId) -> impl Fn(usize, &mut Vec<Step>) + 'a;

    fn is_armed(stats: &Self::Stats) -> bool;
    /// Whether it can attack an enemy that is not adjacent.
    fn shoots(stats: &Self::Stats) -> bool;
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
    fn roll(scene: &Scene<Self>, strike: &Strike) -> Roll;
    fn judge<A>(scene: &Scene<Self>, strike: &Strike, input: &Input<A>) -> Blow;
    /// Who wins on equal points, and a phrase saying why.
    fn tie_break(_scene: &Scene<Self>) -> Option<(Seat, &'static str)> {
        None
    }
}

/// When a game stops with both sides still standing.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    pub quiet_rounds: u32,
    pub round_limit: Option<u32>,
}

/// A figure where it stands, or might.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stance {
    pub unit: UnitId,
    pub cell: CellId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    pub adjacent: bool,
    pub cover: bool,
}

/// Why a figure cannot be attacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ban {
    Unarmed,
    NotAdjacent,
    Unseen,
    /// Another enemy is adjacent.
    Engaged,
    /// In cover, and not the nearest.
    Covered,
}

/// What an attack may be expected to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prospect {
    pub chance: f64,
    pub damage: i32,
    /// The chance that it destroys the attacker.
    pub backfire: f64,
}

/// What the dice did.
#[derive(Clone, Debug, PartialEq)]
pub struct Blow {
    /// `None` for a miss.
    pub damage: Option<i32>,
    pub may_be_reflected: bool,
    pub text: String,
}
