//! The race's boards and cards, for the editor, the card screens and the printed kit.

use tablesight_core::geometry::board::{Board, Brush, CellId, Paint};

use super::config::{self, Config, NAME};
use super::course::{ATTACK_MARK, COLOURS, Course, FALCON_MARK, JUMP_MARK, SpaceEffect, seat_mark};
use super::deck::{self, Deck};
use super::view::look_of;
use crate::cards::{Card, Form};
use crate::{Choices, EditorSupport, Mark, Menu, MenuOption, Problem, Setup, Shape, Tone};

const OWN_CARDS: &str = "own-cards";

pub struct DashEditor;

impl EditorSupport for DashEditor {
    fn rules(&self) -> &'static str {
        NAME
    }

    fn brushes(&self) -> Vec<Brush> {
        let space = |mark: &str, diameter_mm| Paint::Space { mark: mark.into(), diameter_mm };
        let mut brushes = vec![
            Brush::new("Space", "Click each space of the loop, in the order of travel.", space("", None)),
            Brush::new("R2-D2", "A space of the loop that jumps a token forwards.", space(JUMP_MARK, None)),
            Brush::new("C-3PO", "A space of the loop that sends an opponent back.", space(ATTACK_MARK, None)),
            Brush::new("Falcon", "The finish, which every colour shares.", space(FALCON_MARK, Some(100.0))),
        ];
        for (seat, colour) in COLOURS.into_iter().enumerate() {
            let own = [
                ("planet", "Where this colour's tokens wait.", Some(80.0)),
                ("start", "This colour's first space on the loop.", None),
                ("base", "Where this colour leaves the loop. Without one, it is the space before its start.", None),
                ("rung", "Click each rung of the ladder, from the bottom up.", None),
            ];
            brushes.extend(own.map(|(word, help, mm)| {
                Brush::new(format!("{colour} {word}"), help, space(&seat_mark(word, seat), mm))
            }));
        }
        brushes.push(Brush::new("Rub out", "Takes a space away.", Paint::Erase));
        brushes
    }

    fn board(&self, setup: &Setup) -> Result<Board, Problem> {
        Ok(setup.read_config::<Config>()?.course.board)
    }

    fn with_board(&self, setup: &Setup, board: Board) -> Result<Setup, Problem> {
        let config = Config { course: board.try_into()?, ..setup.read_config::<Config>()? }.checked()?;
        Ok(setup.with_config(&config))
    }

    fn artwork(&self, setup: &Setup) -> Option<Vec<Mark>> {
        Some(artwork(&setup.read_config::<Config>().ok()?.course))
    }

    fn form(&self) -> Form {
        deck::FORM
    }

    fn examples(&self) -> Vec<Card> {
        deck::our_cards()
    }

    fn summary(&self, card: &Card) -> Result<String, Problem> {
        let numbers: Vec<_> = deck::numbers(card).map(|(category, value)| format!("{category} {value}")).collect();
        if numbers.is_empty() {
            return Err(Problem::new(format!(
                "{} has no numbers to battle with. Add a category, such as Speed",
                card.name()
            )));
        }
        Ok(numbers.join(", "))
    }

    fn menu(&self, options: &[String], cards: &[Card]) -> Menu {
        let mut menu = config::menu(options);
        let mut blurb = format!("The screen deals the {} cards that you added.", cards.len());
        if let Some((card, category)) = deck::first_gap(cards) {
            blurb += &format!(" {} has no {category}, so nobody can call that.", card.name());
        }
        let own = MenuOption { name: OWN_CARDS.into(), title: "Cards we added".into(), blurb };
        if !cards.is_empty() {
            menu.options.push(own);
        }
        menu
    }

    fn compose(&self, choices: &Choices, cards: &[Card]) -> Result<Setup, Problem> {
        self.menu(&choices.options, cards).check(choices)?;
        let deck = if config::has(&choices.options, OWN_CARDS) { Deck::of("your cards", cards)? } else { Deck::ours() };
        Ok(Setup::new(NAME, &Config::chosen(choices, deck)?))
    }
}

/// The ways between the spaces, then the spaces with the numbers by which the game calls them.
fn artwork(course: &Course) -> Vec<Mark> {
    let board = &course.board;
    let way =
        |from: CellId, to: CellId, tone| Mark::new(Shape::Arrow(vec![board.centre(from), board.centre(to)]), tone, "");
    let next = course.ring.iter().cycle().skip(1);
    let mut marks: Vec<_> = course.ring.iter().zip(next).map(|(from, to)| way(*from, *to, Tone::Quiet)).collect();
    for (seat, lane) in course.lanes.iter().enumerate() {
        let own = lane.cells[..2].windows(2).chain(lane.cells[lane.base..].windows(2));
        marks.extend(own.map(|pair| way(pair[0], pair[1], Tone::Seat(seat))));
    }
    let space = |cell: CellId| {
        let (tone, sign) = look_of(course, cell).unwrap_or((Tone::Quiet, String::new()));
        let number = course.ring.iter().position(|shared| *shared == cell).map(|index| index + 1);
        let own =
            course.lanes.iter().zip(COLOURS).find_map(|(lane, colour)| Some((lane.step_of(cell)?, lane.base, colour)));
        let label = match (number, course.effect(cell), tone, own) {
            (Some(number), Some(SpaceEffect::Jump), ..) => format!("{sign}\nR2-D2\n{number}"),
            (Some(number), Some(SpaceEffect::Attack), ..) => format!("{sign}\nC-3PO\n{number}"),
            (Some(number), _, Tone::Seat(_), _) => format!("{number}\nSTART"),
            (Some(number), ..) => number.to_string(),
            (None, _, Tone::Seat(_), Some((0, _, colour))) => format!("{colour}\nPLANET"),
            (None, _, Tone::Seat(_), Some((step, base, _))) => format!("{}\nRUNG", step - base),
            _ => format!("{sign}\nFINISH"),
        };
        Mark::new(Shape::Ring { centre: board.centre(cell), radius_mm: board.width_mm(cell) / 2.0 }, tone, label)
    };
    marks.extend((0..board.cells().len()).map(space));
    marks
}
