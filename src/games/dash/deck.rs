//! The cards that battles are fought with, when the program holds them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::games::Problem;
use crate::games::cards::{Card, Field, Form, Kind, MOST_CARDS};

/// Every other field that holds a number is a category.
pub const FORM: Form = Form {
    fields: &[
        Field::required("name", "Name", &["card", "character", "title"], Kind::Text),
        Field::optional("group", "Group", &["type", "side", "category", "faction"], Kind::Text),
    ],
    open: true,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deck {
    /// "our own deck".
    pub name: String,
    pub categories: Vec<String>,
    pub cards: Vec<Trump>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trump {
    pub name: String,
    /// By category.
    pub values: Vec<f64>,
}

pub fn our_cards() -> Vec<Card> {
    FORM.read_toml(include_str!("../../../models/dash/deck.toml")).expect("our deck is well formed")
}

pub fn numbers(card: &Card) -> impl Iterator<Item = (&String, f64)> {
    card.0.iter().filter_map(|(category, value)| Some((category, value.as_f64()?)))
}

fn value_of(card: &Card, category: &str) -> Option<f64> {
    let in_any_case = || numbers(card).find(|(own, _)| own.to_lowercase() == category.to_lowercase());
    card.0.get(category).and_then(Value::as_f64).or_else(|| Some(in_any_case()?.1))
}

impl Deck {
    pub fn ours() -> Self {
        Self::of("our own deck", &our_cards()).expect("our deck is complete")
    }

    /// Its categories are those that every card has.
    pub fn of(name: &str, cards: &[Card]) -> Result<Self, Problem> {
        let [first, _, ..] = cards else { return Err(Problem::new("a deck needs at least two cards. Add another")) };
        let mut categories: Vec<_> = numbers(first).map(|(category, _)| category.clone()).collect();
        for card in cards {
            categories.retain(|category| value_of(card, category).is_some());
            if categories.is_empty() {
                let fix = "Give every card a number under the same heading, such as Speed";
                return Err(Problem::new(format!("{} shares no category with the other cards. {fix}", card.name())));
            }
        }
        let trump = |card: &Card| Trump {
            name: card.name(),
            values: categories.iter().filter_map(|category| value_of(card, category)).collect(),
        };
        Ok(Self { name: name.into(), cards: cards.iter().map(trump).collect(), categories })
    }

    /// For the cards of one file, where a number that only some have is a slip that would cost the deck a category.
    pub fn of_equals(name: &str, cards: &[Card]) -> Result<Self, Problem> {
        let deck = Self::of(name, cards)?;
        let richer = cards.iter().find(|card| numbers(card).count() > deck.categories.len());
        for (category, _) in richer.into_iter().flat_map(numbers) {
            if let Some(card) = cards.iter().find(|card| value_of(card, category).is_none()) {
                let fix = "Fill it in, or take it off every card";
                return Err(Problem::new(format!("{} has no {category}, which other cards have. {fix}", card.name())));
            }
        }
        Ok(deck)
    }

    pub fn is_whole(&self) -> bool {
        let is_filled = |card: &Trump| card.values.len() == self.categories.len();
        (2..=MOST_CARDS).contains(&self.cards.len()) && !self.categories.is_empty() && self.cards.iter().all(is_filled)
    }

    /// How many of the `others` a card beats in a category, and how many it draws with.
    pub fn record(&self, card: usize, category: usize, others: &[usize]) -> (usize, usize) {
        let value = |card: usize| self.cards[card].values[category];
        let count =
            |ordering| others.iter().filter(|other| value(card).partial_cmp(&value(**other)) == ordering).count();
        (count(Some(std::cmp::Ordering::Greater)), count(Some(std::cmp::Ordering::Equal)))
    }
}
