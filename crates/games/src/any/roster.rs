//! The sides and their models.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use tablesight_core::colours::Team;
use tablesight_core::geometry::{Base, Length};
use tablesight_core::tags::marker::USUAL_BASE_MM;
use tablesight_core::text::Name;

use crate::{Problem, Seat, Setup};

pub const NAME: &str = "any";
pub const MOST_SIDES: usize = 6;
const MOST_RANGES: usize = 8;
const INCH_MM: f64 = 25.4;
/// A figure that is not listed is on the first side if its number is lower than this, and otherwise on the second.
const FIRST_OPPONENT: u8 = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Roster {
    pub sides: Vec<Side>,
    /// A squad holds together if its models are linked by gaps no wider than this.
    pub squad_gap: Length,
    /// The gap within which a model counts as being at a marker.
    pub marker_gap: Length,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Side {
    pub name: Name,
    pub computer: bool,
    pub models: Vec<ModelCard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelCard {
    pub figure: u8,
    /// Empty for one that goes by its number.
    pub name: Name,
    pub base: Base,
    pub height: Length,
    #[serde(rename = "move")]
    pub stride: Length,
    pub ranges: BTreeMap<Name, Length>,
    pub behaviour: Behaviour,
    /// Empty for none.
    pub squad: Name,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Behaviour {
    #[default]
    Advance,
    Rush,
    Hold,
    Skirmish,
}

impl Behaviour {
    pub const ALL: [(&str, Self); 4] =
        [("advance", Self::Advance), ("rush", Self::Rush), ("hold", Self::Hold), ("skirmish", Self::Skirmish)];
}

impl Default for ModelCard {
    fn default() -> Self {
        Self {
            figure: 0,
            name: Name::default(),
            base: Base::round(USUAL_BASE_MM),
            height: Length::from_mm(32.0),
            stride: Length::from_mm(6.0 * INCH_MM),
            ranges: BTreeMap::new(),
            behaviour: Behaviour::default(),
            squad: Name::default(),
        }
    }
}

impl ModelCard {
    pub fn title(&self) -> String {
        Name::given(Some(&self.name)).unwrap_or_else(|| format!("Model {}", self.figure))
    }

    /// Shortest first, in millimetres.
    pub fn bands(&self) -> Vec<(&str, f64)> {
        let mut bands: Vec<_> = self.ranges.iter().map(|(name, range)| (name.0.as_str(), range.mm())).collect();
        bands.sort_by(|a, b| a.1.total_cmp(&b.1));
        bands
    }

    /// `earlier` has the figures that are listed already, and gains this one.
    pub(super) fn check(&self, earlier: &mut BTreeSet<u8>) -> Result<(), String> {
        let figure = self.figure;
        match figure {
            0 | 100.. => Err("a figure is the number on its marker or card, from 1 to 99".into()),
            _ if !earlier.insert(figure) => {
                Err(format!("figure {figure} is listed twice. Give each model its own number"))
            }
            _ if self.ranges.len() > MOST_RANGES => {
                Err(format!("figure {figure} has too many ranges. The most is {MOST_RANGES}"))
            }
            _ if self.ranges.keys().any(Name::is_empty) => {
                Err(format!("figure {figure} has a range with no name. Give it one"))
            }
            _ => Ok(()),
        }
    }
}

impl Default for Roster {
    fn default() -> Self {
        Self {
            sides: vec![Side::default(); 2],
            squad_gap: Length::from_mm(2.0 * INCH_MM),
            marker_gap: Length::from_mm(3.0 * INCH_MM),
        }
    }
}

impl Roster {
    /// `None` for a game with rules of its own.
    pub fn of(setup: &Setup) -> Option<Self> {
        (setup.rules == NAME).then(|| setup.read_config().ok()).flatten()
    }

    pub fn setup(&self) -> Setup {
        Setup::new(NAME, self)
    }

    pub fn side_name(&self, seat: Seat) -> String {
        Name::given(self.sides.get(seat).map(|side| &side.name)).unwrap_or_else(|| Team::of_seat(seat).word.into())
    }

    pub fn cards(&self) -> impl Iterator<Item = (Seat, &ModelCard)> {
        self.sides.iter().enumerate().flat_map(|(seat, side)| side.models.iter().map(move |card| (seat, card)))
    }

    /// The listed one, or else a usual one.
    pub fn card(&self, figure: u8) -> (Seat, ModelCard) {
        match self.cards().find(|(_, card)| card.figure == figure) {
            Some((seat, card)) => (seat, card.clone()),
            None => (
                usize::from(figure >= FIRST_OPPONENT && self.sides.len() > 1),
                ModelCard { figure, ..ModelCard::default() },
            ),
        }
    }

    /// Lists a model on a side, in place of any with its number.
    pub fn put(&mut self, seat: Seat, card: ModelCard) {
        self.remove(card.figure);
        self.sides.resize_with(self.sides.len().max(seat + 1), Side::default);
        self.sides[seat].models.push(card);
        self.sides[seat].models.sort_by_key(|card| card.figure);
    }

    pub fn remove(&mut self, figure: u8) {
        self.sides.iter_mut().for_each(|side| side.models.retain(|card| card.figure != figure));
    }

    /// By figure. Vision needs them to find a base from its marker's tab.
    pub fn base_lengths_mm(&self) -> BTreeMap<u8, f64> {
        self.cards().map(|(_, card)| (card.figure, card.base.length_mm)).collect()
    }

    pub fn check(&self) -> Result<(), Problem> {
        if !(1..=MOST_SIDES).contains(&self.sides.len()) {
            return Err(Problem::new(format!("a roster has 1 to {MOST_SIDES} sides")));
        }
        let mut figures = BTreeSet::new();
        self.cards().try_for_each(|(_, card)| card.check(&mut figures)).map_err(Problem::new)
    }
}
