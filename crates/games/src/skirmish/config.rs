//! Squads and boards: from the menu, the user's own cards, or the examples.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use tablesight_core::geometry::board::Board;

use super::unit::Unit;
use super::variant::Variant;
use crate::cards::{Card, Field, FieldKind};
use crate::{Problem, Seat, StoredName};

pub const POINTS: i32 = 100;
/// Moves note who may attack them in the bits of one number.
pub const MOST_IN_SQUAD: usize = 30;
pub const SEAT_NAMES: [&str; 2] = ["Red", "Blue"];
/// The marks of the cells that each seat starts in.
pub const START_MARKS: [&str; 2] = ["start-1", "start-2"];

pub const NAME: Field = Field::required(
    "name",
    "Name",
    &["character", "card", "figure", "unit", "mini", "character name", "card name"],
    FieldKind::Text,
);
pub const SQUAD: Field = Field::optional("squad", "Squad", &["army", "team"], FieldKind::Text).shared_by_a_squad();
pub const COUNT: Field =
    Field::optional("count", "Count", &["quantity", "qty", "copies", "how many"], FieldKind::Whole(0..=999));

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Config<V: Variant> {
    pub players: [StoredName; 2],
    #[serde(deserialize_with = "sound_units")]
    pub units: Vec<Unit<V::Stats>>,
    pub board: Board,
    #[serde(default)]
    pub house: V::House,
}

/// A stored game is checked as it is read, so the rules can rely on it.
fn sound_units<'de, D: Deserializer<'de>, S: Deserialize<'de>>(stored: D) -> Result<Vec<Unit<S>>, D::Error> {
    let units = Vec::<Unit<S>>::deserialize(stored)?;
    let is_sound = |Unit { seat, wounds, card, .. }: &Unit<S>| {
        *seat < SEAT_NAMES.len()
            && [*wounds, card.hit_points, card.cost].iter().all(|value| (0..=99_999).contains(value))
    };
    let are_sound = units.len() <= 2 * MOST_IN_SQUAD && units.iter().all(is_sound);
    are_sound.then_some(units).ok_or_else(|| serde::de::Error::custom("its squads are damaged"))
}

pub fn example_cards<V: Variant>() -> Vec<Card> {
    V::FORM.read_toml(V::CARDS).expect("the example cards are tested")
}

pub fn example_board<V: Variant>() -> Board {
    Board::from_toml(V::BOARD).expect("the example board is tested")
}

/// A misspelt start would have a side set up somewhere else. Other marks are the players' own notes.
pub fn check_board<V: Variant>(board: &Board) -> Result<(), Problem> {
    let marks = board.cells().iter().map(|cell| cell.mark.as_str()).filter(|mark| !START_MARKS.contains(mark));
    for start in START_MARKS.into_iter().filter(|start| board.marked(start).next().is_none()) {
        if let Some(mark) = marks.clone().find(|mark| strsim::damerau_levenshtein(mark, start) <= 1) {
            return Err(Problem::new(format!(
                "\"{mark}\" is not a mark of this game's board. Did you mean \"{start}\"?"
            )));
        }
    }
    V::check_board(board).map_err(Problem::new)
}

pub fn house_with<V: Variant>(mut house: V::House, options: &[String]) -> V::House {
    for option in options.iter() {
        V::tick(&mut house, option);
    }
    house
}

/// A squad's name, and each member's name and card.
pub type Roster = (String, Vec<(String, Arc<Card>)>);

/// The user's squads, then the examples that they do not replace.
pub fn rosters<V: Variant>(own: &[Card]) -> Vec<Roster> {
    let gather = |cards: &[Card], unnamed: &str| {
        let mut rosters = Vec::<Roster>::new();
        let mut places = BTreeMap::new();
        for card in cards {
            let squad = Some(card.text(SQUAD.key)).filter(|name| !name.is_empty()).unwrap_or(unnamed.into());
            let count: usize = card.text(COUNT.key).parse().unwrap_or(1);
            let name = |copy| if count == 1 { card.name() } else { format!("{} {copy}", card.name()) };
            let shared = Arc::new(card.clone());
            let members = (1..=count.min(MOST_IN_SQUAD + 1)).map(|copy| (name(copy), shared.clone()));
            let place = *places.entry(squad.to_lowercase()).or_insert(rosters.len());
            if place == rosters.len() {
                rosters.push((squad, Vec::new()));
            }
            let known = &mut rosters[place].1;
            known.extend(members.take((MOST_IN_SQUAD + 1).saturating_sub(known.len())));
        }
        rosters.retain(|(name, members)| !name.is_empty() && !members.is_empty());
        rosters
    };
    let own = gather(own, "My squad");
    let mut examples = gather(&example_cards::<V>(), "");
    examples.retain(|(name, _)| own.iter().all(|(own, _)| !own.eq_ignore_ascii_case(name)));
    [own, examples].concat()
}

impl<V: Variant> Config<V> {
    pub fn check_squad(&self, seat: Seat, points: i32) -> Result<(), Problem> {
        let name = &self.players[seat];
        let squad = Vec::from_iter(self.units.iter().filter(|unit| unit.seat == seat));
        let cost: i32 = squad.iter().map(|unit| unit.card.cost).sum();
        let stats: Vec<_> = squad.iter().map(|unit| &unit.card.stats).collect();
        let fault = match V::check_squad(&stats) {
            _ if squad.is_empty() => "is empty. Give it a character".into(),
            _ if squad.len() > MOST_IN_SQUAD => format!("has over {MOST_IN_SQUAD} figures. Leave some out"),
            _ if cost > points => format!("costs {cost} points, and the limit is {points}. Leave someone out"),
            Err(why) => why.into(),
            Ok(()) => return Ok(()),
        };
        Err(Problem::new(format!("{name}'s squad {fault}")))
    }
}
