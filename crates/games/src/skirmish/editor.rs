//! A skirmish game's boards and cards, for the editor, the card screens and the new-game menu.

use std::marker::PhantomData;
use std::sync::Arc;

use tablesight_core::geometry::board::{Board, Brush, Paint};

use super::config::{
    Config, POINTS, Roster, SEAT_NAMES, START_MARKS, check_board, example_board, example_cards, house_with, rosters,
};
use super::unit::Unit;
use super::variant::Variant;
use crate::cards::{Card, Form};
use crate::{Choices, EditorSupport, Member, Menu, MenuOption, Problem, Setup, Squad};

/// A skirmish game's boards and cards.
pub struct SkirmishEditor<V>(PhantomData<fn() -> V>);

impl<V: Variant> SkirmishEditor<V> {
    pub const NEW: Self = Self(PhantomData);
}

impl<V: Variant> EditorSupport for SkirmishEditor<V> {
    fn rules(&self) -> &'static str {
        V::NAME
    }

    fn brushes(&self) -> Vec<Brush> {
        V::brushes().into_iter().chain(start_brushes()).collect()
    }

    fn board(&self, setup: &Setup) -> Result<Board, Problem> {
        Ok(setup.read_config::<Config<V>>()?.board)
    }

    fn with_board(&self, setup: &Setup, board: Board) -> Result<Setup, Problem> {
        check_board::<V>(&board)?;
        Ok(setup.with_config(&Config::<V> { board, ..setup.read_config()? }))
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
            kind: None,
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
            has_special_dice: true,
            ..Menu::default()
        }
    }

    fn compose(&self, choices: &Choices, cards: &[Card]) -> Result<Setup, Problem> {
        self.menu(&choices.options, cards).check(choices)?;
        let house = house_with::<V>(V::House::default(), &choices.options);
        let rosters = rosters::<V>(cards);
        let mut units = Vec::new();
        for (seat, choice) in choices.seats.iter().enumerate() {
            let roster = rosters.iter().filter(|(name, _)| *name == choice.squad).flat_map(|(_, members)| members);
            for (member, (_, card)) in choice.members.iter().zip(roster) {
                units.push(Unit {
                    figure: member.figure,
                    name: member.name.as_str().into(),
                    seat,
                    card: V::profile(card, &house)?,
                    wounds: 0,
                });
            }
        }
        let players = [0, 1].map(|seat| choices.seats[seat].name.as_str().into());
        let config = Config::<V> { players, units, board: example_board::<V>(), house };
        (0..2).try_for_each(|seat| config.check_squad(seat, POINTS))?;
        Ok(Setup::new(V::NAME, &config))
    }
}

fn start_brushes() -> [Brush; 3] {
    let start = |seat: usize, whose: &str| {
        Brush::new(
            format!("{whose} player's start"),
            "Where that squad sets up.",
            Paint::Mark(START_MARKS[seat].into()),
        )
    };
    [start(0, "First"), start(1, "Second"), Brush::new("Clear", "Makes it plain floor again.", Paint::Erase)]
}
