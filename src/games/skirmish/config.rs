//! Squads and boards: from the menu, the user's own cards, or the examples.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Skirmish, Variant};
use crate::games::cards::{Card, Field, Form, Kind};
use crate::games::{Choices, Game, Member, Menu, MenuOption, Problem, Seat, Setup, Squad, Workshop};
use crate::geometry::board::{Board, Brush, Paint};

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
    Kind::Text,
);
pub const SQUAD: Field = Field::optional("squad", "Squad", &["army", "team"], Kind::Text).shared_by_a_squad();
pub const COUNT: Field =
    Field::optional("count", "Count", &["quantity", "qty", "copies", "how many"], Kind::Whole(0..=999));

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Config<V: Variant> {
    pub players: [String; 2],
    #[serde(deserialize_with = "sound_units")]
    pub units: Vec<Unit<V::Stats>>,
    pub board: Board,
    #[serde(default)]
    pub house: V::House,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit<S> {
    pub figure: u8,
    pub name: String,
    pub seat: Seat,
    pub card: Profile<S>,
    /// Damage that a written position begins with.
    #[serde(default)]
    pub wounds: i32,
}

/// A card's numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile<S> {
    pub cost: i32,
    pub hit_points: i32,
    pub force: u8,
    /// Two squares by two.
    pub large: bool,
    pub stats: S,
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

pub fn house_with<V: Variant>(mut house: V::House, options: &[String]) -> V::House {
    options.iter().for_each(|option| V::tick(&mut house, option));
    house
}

pub fn start_brushes() -> [Brush; 3] {
    let start = |seat: usize, whose: &str| {
        Brush::new(
            format!("{whose} player's start"),
            "Where that squad sets up.",
            Paint::Mark(START_MARKS[seat].into()),
        )
    };
    [start(0, "First"), start(1, "Second"), Brush::new("Clear", "Makes it plain floor again.", Paint::Erase)]
}

/// A squad's name, and each member's name and card.
pub type Roster = (String, Vec<(String, Arc<Card>)>);

/// The user's squads, then the examples that they do not replace.
pub fn rosters<V: Variant>(own: &[Card]) -> Vec<Roster> {
    let gather = |cards: &[Card], unnamed: &str| {
        let (mut rosters, mut places) = (Vec::<Roster>::new(), BTreeMap::new());
        for card in cards {
            let squad = Some(card.text(SQUAD.key)).filter(|name| !name.is_empty()).unwrap_or(unnamed.into());
            let count: usize = card.text(COUNT.key).parse().unwrap_or(1);
            let name = |copy| if count == 1 { card.name() } else { format!("{} {copy}", card.name()) };
            let shared = Arc::new(card.clone());
            let members = (1..=count.min(MOST_IN_SQUAD + 1)).map(|copy| (name(copy), shared.clone()));
            let place = *places.entry(squad.to_lowercase()).or_insert(rosters.len());
            rosters.extend((place == rosters.len()).then(|| (squad, Vec::new())));
            let known = &mut rosters[place].1;
            known.extend(members.take((MOST_IN_SQUAD + 1).saturating_sub(known.len())));
        }
        rosters.retain(|(name, members)| !name.is_empty() && !members.is_empty());
        rosters
    };
    let (own, mut examples) = (gather(own, "My squad"), gather(&example_cards::<V>(), ""));
    examples.retain(|(name, _)| own.iter().all(|(own, _)| !own.eq_ignore_ascii_case(name)));
    [own, examples].concat()
}

impl<V: Variant> Config<V> {
    pub fn check_squad(&self, seat: Seat, points: i32) -> Result<(), Problem> {
        let (name, squad) = (&self.players[seat], Vec::from_iter(self.units.iter().filter(|unit| unit.seat == seat)));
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

/// A skirmish game's boards and cards.
pub struct Armoury<V>(PhantomData<fn() -> V>);

impl<V: Variant> Armoury<V> {
    pub const NEW: Self = Self(PhantomData);

    fn config(setup: &Setup) -> Result<Config<V>, Problem> {
        Config::deserialize(&setup.config).map_err(|error| Problem::new(format!("this game cannot be read: {error}")))
    }
}

impl<V: Variant> Workshop for Armoury<V> {
    fn rules(&self) -> &'static str {
        Skirmish::<V>::NAME
    }

    fn brushes(&self) -> Vec<Brush> {
        V::brushes().into_iter().chain(start_brushes()).collect()
    }

    fn board(&self, setup: &Setup) -> Result<Board, Problem> {
        Ok(Self::config(setup)?.board)
    }

    fn with_board(&self, setup: &Setup, board: Board) -> Result<Setup, Problem> {
        V::check_board(&board).map_err(Problem::new)?;
        let config = Setup::new::<Skirmish<V>>(&Config { board, ..Self::config(setup)? }).config;
        Ok(Setup { config, ..setup.clone() })
    }

    fn form(&self) -> Form {
        V::FORM
    }

    fn examples(&self) -> Vec<Card> {
        example_cards::<V>()
    }

    fn summary(&self, card: &Card) -> Result<String, Problem> {
        V::profile(card, &V::House::default())
            .map(|profile| format!("{} points. {}", profile.cost, V::detail(&profile)))
    }

    fn menu(&self, _options: &[String], cards: &[Card]) -> Menu {
        let member = |(name, card): (String, Arc<Card>)| Member {
            name,
            detail: self.summary(&card).unwrap_or_else(|why| why.message),
        };
        let squad = |(name, members): Roster| Squad { name, members: members.into_iter().map(member).collect() };
        Menu {
            title: V::TITLE.into(),
            blurb: V::BLURB.into(),
            seats: 2..=2,
            seat_names: SEAT_NAMES.map(String::from).into(),
            squads: rosters::<V>(cards).into_iter().map(squad).collect(),
            options: V::OPTIONS.iter().map(|&option| MenuOption::of(option.into())).collect(),
            has_board: true,
        }
    }

    fn compose(&self, choices: &Choices, cards: &[Card]) -> Result<Setup, Problem> {
        self.menu(&choices.options, cards).check(choices)?;
        let (house, rosters) = (house_with::<V>(V::House::default(), &choices.options), rosters::<V>(cards));
        let mut units = Vec::new();
        for (seat, choice) in choices.seats.iter().enumerate() {
            let roster = rosters.iter().filter(|(name, _)| *name == choice.squad).flat_map(|(_, members)| members);
            for (member, (_, card)) in choice.members.iter().zip(roster) {
                units.push(Unit {
                    figure: member.figure,
                    name: member.name.clone(),
                    seat,
                    card: V::profile(card, &house)?,
                    wounds: 0,
                });
            }
        }
        let players = [0, 1].map(|seat| choices.seats[seat].name.clone());
        let config = Config::<V> { players, units, board: example_board::<V>(), house };
        (0..2).try_for_each(|seat| config.check_squad(seat, POINTS))?;
        Ok(Setup::new::<Skirmish<V>>(&config))
    }
}
