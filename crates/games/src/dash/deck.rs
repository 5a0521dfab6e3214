//! The cards that battles are fought with, when the program holds them.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::cards::{Card, Category, Field, FieldKind, Form, MOST_CARDS, won_by_lower};
use crate::{Problem, StoredName};

/// Every other field that holds a number is a category.
pub const FORM: Form = Form {
    fields: &[
        Field::required("name", "Name", &["card", "character", "title"], FieldKind::Text),
        Field::optional("group", "Group", &["type", "side", "category", "faction"], FieldKind::Text)
            .shared_by_a_squad(),
    ],
    open: true,
    unused: &[],
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deck {
    /// "our own deck".
    pub name: StoredName,
    pub categories: Vec<StoredName>,
    /// The categories in which the lower number wins (D12).
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub lower_wins: BTreeSet<usize>,
    pub cards: Vec<DeckCard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeckCard {
    pub name: StoredName,
    /// By category.
    pub values: Vec<f64>,
}

pub fn our_cards() -> Vec<Card> {
    FORM.read_toml(tablesight_models::DASH_DECK).expect("our deck is well formed")
}

pub fn numbers(card: &Card) -> impl Iterator<Item = (&String, f64)> {
    card.0.iter().filter_map(|(category, value)| Some((category, value.as_f64()?)))
}

/// A card's numbers, by the names of their categories.
struct Values(Vec<(String, f64)>);

impl Values {
    fn of(card: &Card) -> Self {
        Self(numbers(card).map(|(heading, value)| (Category::of(heading).name, value)).collect())
    }

    fn get(&self, category: &str) -> Option<f64> {
        let in_any_case = || self.0.iter().find(|(own, _)| own.to_lowercase() == category.to_lowercase());
        self.0.iter().find(|(own, _)| own == category).or_else(in_any_case).map(|(_, value)| *value)
    }
}

/// A card that lacks a category that another has, and that category.
pub fn first_gap(cards: &[Card]) -> Option<(&Card, String)> {
    let values: Vec<_> = cards.iter().map(Values::of).collect();
    let richest = values.iter().max_by_key(|values| values.0.len())?;
    richest.0.iter().find_map(|(category, _)| {
        let lacking = values.iter().position(|values| values.get(category).is_none())?;
        Some((&cards[lacking], category.clone()))
    })
}

impl Deck {
    pub fn ours() -> Self {
        Self::of("our own deck", &our_cards()).expect("our deck is complete")
    }

    /// Its categories are those that every card has.
    pub fn of(name: &str, cards: &[Card]) -> Result<Self, Problem> {
        let values: Vec<_> = cards.iter().map(Values::of).collect();
        let [first, _, ..] = &values[..] else {
            return Err(Problem::new("a deck needs at least two cards. Add another"));
        };
        let mut categories: Vec<_> = first.0.iter().map(|(category, _)| category.clone()).collect();
        for (card, values) in cards.iter().zip(&values) {
            categories.retain(|category| values.get(category).is_some());
            if categories.is_empty() {
                let fix = "Give every card a number under the same heading, such as Speed";
                return Err(Problem::new(format!("{} shares no category with the other cards. {fix}", card.name())));
            }
        }
        let deck_card = |(card, values): (&Card, &Values)| DeckCard {
            name: card.name().into(),
            values: categories.iter().filter_map(|category| values.get(category)).collect(),
        };
        let lower = won_by_lower(cards);
        let is_lower = |index: &usize| lower.iter().any(|lower| lower.is(&Category::of(&categories[*index])));
        let lower_wins = (0..categories.len()).filter(is_lower).collect();
        let cards = cards.iter().zip(&values).map(deck_card).collect();
        let categories = categories.into_iter().map(StoredName::from).collect();
        Ok(Self { name: name.into(), categories, lower_wins, cards })
    }

    /// For the cards of one file, where a number that only some have is a slip that would cost the deck a category.
    pub fn of_equals(name: &str, cards: &[Card]) -> Result<Self, Problem> {
        let deck = Self::of(name, cards)?;
        let Some((card, category)) = first_gap(cards) else { return Ok(deck) };
        let fix = "Fill it in, or take it off every card";
        Err(Problem::new(format!("{} has no {category}, which other cards have. {fix}", card.name())))
    }

    pub fn is_whole(&self) -> bool {
        let is_filled = |card: &DeckCard| card.values.len() == self.categories.len();
        (2..=MOST_CARDS).contains(&self.cards.len()) && !self.categories.is_empty() && self.cards.iter().all(is_filled)
    }

    /// `Greater` if the first card beats the second.
    pub fn compare(&self, cards: [usize; 2], category: usize) -> Option<Ordering> {
        let [own, other] = cards.map(|card| self.cards[card].values[category]);
        if self.lower_wins.contains(&category) { other.partial_cmp(&own) } else { own.partial_cmp(&other) }
    }

    /// How many of the `others` a card beats in a category, and how many it draws with.
    pub fn record(&self, card: usize, category: usize, others: &[usize]) -> (usize, usize) {
        let count =
            |ordering| others.iter().filter(|other| self.compare([card, **other], category) == Some(ordering)).count();
        (count(Ordering::Greater), count(Ordering::Equal))
    }

    /// What to say after a category or its number: nothing, unless the lower number wins.
    pub fn remark(&self, category: usize) -> &'static str {
        if self.lower_wins.contains(&category) { " (lower wins)" } else { "" }
    }

    /// "Weight 20 (lower wins)".
    pub fn call(&self, card: usize, category: usize) -> String {
        format!("{} {}{}", self.categories[category], self.cards[card].values[category], self.remark(category))
    }
}
