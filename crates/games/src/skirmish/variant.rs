//! What sets one skirmish game apart from another: its cards, its boards and the shape of its turns.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use tablesight_core::geometry::board::{Board, Brush};

use super::map::Map;
use super::unit::Profile;
use crate::Problem;
use crate::cards::{Card, Form};

pub trait Variant: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// The `rules` of a game file.
    const NAME: &'static str;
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
    /// No figure has hit points to spare, or the Force.
    const ONE_HIT_DEFEATS: bool;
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
    fn ending(house: &Self::House) -> RoundLimits;
    fn profile(card: &Card, house: &Self::House) -> Result<Profile<Self::Stats>, Problem>;
    fn detail(profile: &Profile<Self::Stats>) -> String;
    /// Any rule about a squad besides its cost.
    fn check_squad(_squad: &[&Self::Stats]) -> Result<(), &'static str> {
        Ok(())
    }

    fn obstacles(map: &Map) -> Self::Obstacles;

    fn is_armed(stats: &Self::Stats) -> bool;
    /// Whether it can attack an enemy that is not adjacent.
    fn shoots(stats: &Self::Stats) -> bool;
}

/// When a game stops with both sides still standing.
#[derive(Clone, Copy, Debug)]
pub struct RoundLimits {
    pub quiet_rounds: u32,
    pub round_limit: Option<u32>,
}
