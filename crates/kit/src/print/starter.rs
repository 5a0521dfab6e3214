//! The starter kit: two pages in black and white, which straight cuts alone make ready.

use tablesight_core::colours::{Emblem, Team};
use tablesight_core::table::{Face, PieceKind};
use tablesight_core::tags::scale::KitScale;
use tablesight_core::tags::{CORNER_CARDS, ONE_SIDED_TOKENS, Printed};

use super::cards::{self, Cutout, add_tags};
use super::drawing::{Drawing, INK, PENCIL, Text, Xy, circle};
use super::pages::pack;
use crate::paper::BODY_MM;
use crate::{FigureLabel, Kit};

const CARD_MM: Xy = [96.0, 40.0];
const CORNER_MM: Xy = [150.0, 60.0];
const TOKEN_MM: Xy = [38.0, 34.0];
/// Beside the corner cards, and under the figures' cards.
const TOKENS_DOWN: usize = 7;
const TOKENS_ACROSS: usize = 5;
const MOST_FIGURES: usize = 10;
/// The width of a line to cut along.
const CUT_MM: f32 = 0.4;

pub fn bodies(kit: &Kit, scale: KitScale) -> Vec<Drawing> {
    let corners: Vec<_> = (0..CORNER_CARDS).map(|number| cards::corner_in(INK, number, scale)).collect();
    let figures: Vec<_> = kit.figures.iter().map(|(figure, label)| base(*figure, label)).collect();
    let count = kit.chips.iter().filter(|chip| **chip == PieceKind::Token(Face::Down)).count();
    let tokens: Vec<_> = (0..ONE_SIDED_TOKENS).take(count).map(token).collect();
    if scale.factor() != 1.0 || figures.len() > MOST_FIGURES || tokens.len() > TOKENS_DOWN + TOKENS_ACROSS {
        return [corners, figures, tokens].iter().flat_map(|cards| pack(cards, kit.scale as f32)).collect();
    }
    let [width, height] = BODY_MM;
    let (beside, under) = tokens.split_at(tokens.len().min(TOKENS_DOWN));
    let mut first = framed();
    first.line([[CORNER_MM[0], 0.0], [CORNER_MM[0], height]], CUT_MM, PENCIL);
    grid(&mut first, &corners, [0.0, 0.0], CORNER_MM, 1);
    grid(&mut first, beside, [CORNER_MM[0], 0.0], [width - CORNER_MM[0], height / TOKENS_DOWN as f32], 1);
    let mut second = framed();
    let cards_end = height - CARD_MM[1];
    second.line([[0.0, cards_end], [width, cards_end]], CUT_MM, PENCIL);
    grid(&mut second, &figures, [0.0, 0.0], CARD_MM, 2);
    grid(&mut second, under, [0.0, cards_end], [width / TOKENS_ACROSS as f32, CARD_MM[1]], TOKENS_ACROSS);
    vec![first, second]
}

/// The side margins stay on the pieces, which saves four cuts.
fn framed() -> Drawing {
    let mut body = Drawing::default();
    for y in [0.0, BODY_MM[1]] {
        body.line([[0.0, y], [BODY_MM[0], y]], CUT_MM, PENCIL);
    }
    body
}

/// With a line between each two cards.
fn grid(body: &mut Drawing, cards: &[Cutout], [left, top]: Xy, [width, height]: Xy, columns: usize) {
    for (index, card) in cards.iter().enumerate() {
        let x = left + (index % columns) as f32 * width;
        let y = top + (index / columns) as f32 * height;
        body.place(card.art.clone(), [x + width / 2.0, y + height / 2.0], 1.0, 0.0);
        if index % columns > 0 {
            body.line([[x, y], [x, y + height]], CUT_MM, PENCIL);
        }
        if index >= columns {
            body.line([[x, y], [x + width, y]], CUT_MM, PENCIL);
        }
    }
}

/// A hero may go to any player, so it has only its number.
fn base(figure: u8, label: &FigureLabel) -> Cutout {
    let mut art = Drawing::default();
    add_tags(&mut art, Printed::BaseCard(figure), 0.0);
    art.edge(circle([0.0, 0.0], 11.5), 0.9, INK);
    let (word, emblem) = match label.team {
        Team::BOSS => ("BOSS".into(), Some(Emblem::Crown)),
        Team::ENEMY => (format!("ENEMY {figure}"), Some(Emblem::Cross)),
        _ => (format!("HERO {figure}"), None),
    };
    match emblem {
        Some(emblem) => art.emblem(emblem, [0.0, 0.0], 7.5, INK),
        None => art.text(Text::label(figure, [0.0, 0.0], 11.0, INK).within(17.0)),
    }
    for degrees in [0.0, 180.0] {
        let mut side = Drawing::default();
        side.text(Text::label(&word, [0.0, 15.4], 3.6, INK).within(34.0));
        art.place(side, [0.0, 0.0], 1.0, degrees);
    }
    Cutout::new(CARD_MM, art)
}

fn token(number: u16) -> Cutout {
    let mut art = Drawing::default();
    add_tags(&mut art, Printed::one_sided(number), 0.0);
    for x in [-16.4, 16.4] {
        art.text(Text::label("?", [x, 0.0], 4.0, INK));
    }
    Cutout::new(TOKEN_MM, art)
}
