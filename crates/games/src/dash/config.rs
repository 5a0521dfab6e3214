//! Who races, on which board, with which cards and house rules; and the new-game choices.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::course::{COLOURS, Course, LaneStep};
use super::deck::Deck;
use super::position::{MOST_TOKENS, Token, seat_of};
use crate::{Choices, Member, Menu, MenuOption, Problem, Squad, StoredName};

pub const NAME: &str = "dash";
pub const TITLE: &str = "Top Trumps Dash";
/// A token left with this name is called after its player and its number.
const UNNAMED: &str = "Token";
const OPTIONS: [(&str, &str, &str); 5] = [
    ("short", "Short race", "Two tokens each instead of four."),
    (
        "real-cards",
        "Our real cards",
        "Battle with your own pack, and say who won. Otherwise the screen deals a made-up deck.",
    ),
    ("untagged", "No toppers", "For small boards: give the die, then tap the token that moves."),
    ("boosts-trigger-actions", "Lively boosts", "R2-D2 and C-3PO also work at the end of a Super Boost."),
    ("action-after-battle", "Battle, then action", "A token still on R2-D2 or C-3PO after a battle uses the space."),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Config {
    pub players: Vec<Player>,
    pub course: Course,
    /// `None` when the family's real cards are used.
    pub deck: Option<Deck>,
    #[serde(default)]
    pub untagged: bool,
    #[serde(default)]
    pub house: House,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub name: StoredName,
    pub racers: Vec<Racer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Racer {
    pub figure: u8,
    pub name: StoredName,
    /// Where it begins, unless the camera sees it elsewhere.
    #[serde(default)]
    pub step: LaneStep,
}

/// The rulings that are settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct House {
    /// D4.
    pub boosts_trigger_actions: bool,
    /// D5.
    pub action_after_battle: bool,
    /// D13.
    pub round_limit: Option<u32>,
}

impl Serialize for Config {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// A stored game is checked as it is read, so the rules can rely on it.
impl<'de> Deserialize<'de> for Config {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)?.checked().map_err(serde::de::Error::custom)
    }
}

pub fn has(options: &[String], name: &str) -> bool {
    options.iter().any(|option| option == name)
}

pub fn tokens_each(options: &[String]) -> usize {
    if has(options, "short") { 2 } else { MOST_TOKENS }
}

pub fn menu(options: &[String]) -> Menu {
    let members = vec![Member { name: UNNAMED.into(), detail: String::new(), kind: None }; tokens_each(options)];
    Menu {
        title: TITLE.into(),
        blurb: "Race your tokens round the board to the Falcon, and win card battles for a Super Boost.".into(),
        seats: 2..=COLOURS.len(),
        seat_names: COLOURS.map(String::from).into(),
        squads: vec![Squad { name: "Racers".into(), members }],
        options: OPTIONS.map(MenuOption::of).into(),
        has_board: true,
        ..Menu::default()
    }
}

impl Racer {
    pub fn new(player: &str, figure: u8, name: &str) -> Self {
        let name = if ["", UNNAMED].contains(&name.trim()) { format!("{player} {figure}") } else { name.into() };
        Self { figure, name: name.into(), step: 0 }
    }
}

impl Config {
    pub fn new(players: Vec<Player>, course: Course, deck: Deck, house: House, options: &[String]) -> Self {
        let house = House {
            boosts_trigger_actions: house.boosts_trigger_actions || has(options, "boosts-trigger-actions"),
            action_after_battle: house.action_after_battle || has(options, "action-after-battle"),
            ..house
        };
        let deck = (!has(options, "real-cards")).then_some(deck);
        Self { players, course, deck, untagged: has(options, "untagged"), house }
    }

    pub fn chosen(choices: &Choices, deck: Deck) -> Result<Self, Problem> {
        let players = choices.seats.iter().zip(COLOURS).map(|(seat, colour)| {
            let name = if seat.name.trim().is_empty() { colour } else { &seat.name };
            let racers = seat.members.iter().map(|member| Racer::new(name, member.figure, &member.name)).collect();
            Player { name: name.into(), racers }
        });
        Self::new(players.collect(), Course::ours(), deck, House::default(), &choices.options).checked()
    }

    pub fn checked(self) -> Result<Self, Problem> {
        let seats = self.players.len();
        let lanes = self.course.lanes.len();
        if !(2..=lanes).contains(&seats) {
            let room = if lanes == 2 { "2".into() } else { format!("2 to {lanes}") };
            return Err(Problem::new(format!("this board is for {room} players, not {seats}")));
        }
        let mut figures = BTreeSet::new();
        for (Player { name, racers }, lane) in self.players.iter().zip(&self.course.lanes) {
            if !(1..=MOST_TOKENS).contains(&racers.len()) {
                return Err(Problem::new(format!("{name} needs 1 to {MOST_TOKENS} tokens, not {}", racers.len())));
            }
            for Racer { figure, step, .. } in racers {
                if !(1..=99).contains(figure) || !figures.insert(*figure) {
                    return Err(Problem::new(format!(
                        "{name} cannot have figure {figure}. Choose a free one, 1 to 99"
                    )));
                }
                if *step > lane.falcon() {
                    return Err(Problem::new(format!("{name}'s steps run from 0 to {}, not {step}", lane.falcon())));
                }
            }
        }
        match &self.deck {
            Some(deck) if !deck.is_whole() => Err(Problem::new("its deck is damaged")),
            _ => Ok(self),
        }
    }

    pub fn racer(&self, token: Token) -> Option<&Racer> {
        self.players.get(seat_of(token))?.racers.get(token % MOST_TOKENS)
    }

    pub fn racers(&self) -> impl Iterator<Item = (Token, &Racer)> {
        (0..self.players.len() * MOST_TOKENS).filter_map(|token| Some((token, self.racer(token)?)))
    }
}
