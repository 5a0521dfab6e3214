//! Changes to the cards that someone has collected.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value;

use super::card::Card;
use super::category::Category;

/// Adds cards to a collection. One with the name and squad of a card that was there replaces it. Returns the names of
/// those that this changed.
pub fn add(collection: &mut Vec<Card>, cards: impl IntoIterator<Item = Card>) -> Vec<String> {
    // Emoji and accents tell names apart, though they are not letters.
    let word =
        |text: String| text.to_lowercase().replace(|letter: char| letter.is_ascii() && !letter.is_alphanumeric(), "");
    let identity = |card: &Card| (word(card.name()), word(card.text("squad")));
    let mut places: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
    for (place, card) in collection.iter().enumerate() {
        places.entry(identity(card)).or_default().push_back(place);
    }
    let mut replaced = Vec::new();
    for card in cards {
        match places.get_mut(&identity(&card)).and_then(VecDeque::pop_front) {
            Some(place) if collection[place] == card => {}
            Some(place) => replaced.push(std::mem::replace(&mut collection[place], card).name()),
            None => collection.push(card),
        }
    }
    replaced
}

/// The categories in which the lower number wins, which it does if any card says so.
pub fn won_by_lower(cards: &[Card]) -> Vec<Category> {
    let headings: BTreeSet<_> = cards.iter().flat_map(|card| card.0.keys()).collect();
    headings.into_iter().map(|heading| Category::of(heading)).filter(|category| category.lower_wins).collect()
}

/// Makes every card agree with `category` on which number wins.
pub fn set_winner(cards: &mut [Card], category: &Category) {
    let respelt = |(heading, value): (String, Value)| match Category::of(&heading) {
        own if own.is(category) && own.lower_wins != category.lower_wins => {
            (Category { name: own.name, ..*category }.heading(), value)
        }
        _ => (heading, value),
    };
    for card in cards {
        card.0 = std::mem::take(&mut card.0).into_iter().map(respelt).collect();
    }
}
