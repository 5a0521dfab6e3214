//! The prompt as a row of pictures, for a player who cannot read.

use egui::{Rect, Stroke, Ui, Vec2, vec2};

use tablesight_core::colours::Team;
use tablesight_core::table::PieceKind;
use tablesight_games::{Die, Icon, PieceView, Tone};
use tablesight_overlay::style;
use tablesight_referee::{Ghost, PendingRoll, View};

use super::{dice, lettering, symbols};
use crate::window::theme::{ACCENT, LIGHT};

const MOST_PICTURES: usize = 6;
const STEP: f32 = 70.0;

enum Picture<'a> {
    Piece(&'a PieceView),
    Side(&'a str, Team),
    Chip(PieceKind),
    /// One to throw.
    Die(&'a Die),
    Icon(Icon),
    /// As it is drawn on the table.
    Ring,
    Sign(String),
}

/// Draws from the left of `place`, and returns what is left of it.
pub fn show(ui: &Ui, place: Rect, view: &View) -> Rect {
    let pictures = pictures(view);
    let painter = ui.painter();
    for (index, picture) in pictures.iter().enumerate() {
        let centre = place.left_center() + vec2(STEP * (index as f32 + 0.65), 0.0);
        match picture {
            Picture::Piece(piece) => symbols::counter(painter, centre, 32.0, piece),
            Picture::Side(name, team) => symbols::face(painter, centre, 32.0, name, *team),
            Picture::Chip(kind) => symbols::chip(painter, centre, 28.0, *kind),
            Picture::Die(die) => {
                dice::paint(painter, Rect::from_center_size(centre, Vec2::splat(58.0)), die, None, ACCENT)
            }
            Picture::Icon(icon) => symbols::glyph(painter, centre, 52.0, style::glyph(*icon), ACCENT),
            Picture::Ring => _ = painter.circle_stroke(centre, 26.0, Stroke::new(6.0, style::of_tone(Tone::Attention))),
            Picture::Sign(sign) => symbols::glyph(painter, centre, 48.0, sign, LIGHT),
        }
    }
    let (row, rest) = place.split_left_right_at_x(place.left() + STEP * pictures.len() as f32);
    let names: Vec<String> = pictures.iter().map(Picture::name).collect();
    lettering::describe(ui, row, format!("Pictures: {}", names.join(", ")));
    rest
}

impl Picture<'_> {
    fn name(&self) -> String {
        match self {
            Self::Piece(piece) => piece.name.clone(),
            Self::Side(name, _) => name.to_string(),
            Self::Chip(_) => "piece".into(),
            Self::Die(_) => "die".into(),
            Self::Icon(icon) => format!("{icon:?}").to_lowercase(),
            Self::Ring => "ring".into(),
            Self::Sign(sign) => sign.clone(),
        }
    }
}

fn pictures(view: &View) -> Vec<Picture<'_>> {
    if view.outcome.is_some() {
        return Vec::new();
    }
    if let Some(question) = &view.question {
        let about = question.close_up.map(|_| Picture::Icon(Icon::Dice));
        return about.into_iter().chain([Picture::Sign("?".into())]).collect();
    }
    let ghost = view.ghosts.iter().find(|ghost| !ghost.done && (view.restoring || ghost.text == view.prompt));
    let chore = ghost.map(|ghost| of_ghost(view, ghost));
    chore.or_else(|| of_roll(view, view.pending_roll.as_ref()?)).unwrap_or_else(|| of_choice(view))
}

fn of_ghost<'a>(view: &'a View, ghost: &Ghost) -> Vec<Picture<'a>> {
    let piece = match (view.piece(Some(ghost.piece.id)), ghost.piece.figure()) {
        (Some(piece), _) => Picture::Piece(piece),
        (None, Some(figure)) => Picture::Side("figure", Team::of_figure(figure)),
        (None, None) => Picture::Chip(ghost.piece.kind),
    };
    let whither = if ghost.take_away { Picture::Icon(Icon::PickUp) } else { Picture::Ring };
    vec![piece, Picture::Sign("➜".into()), whither]
}

/// Who throws next, and a die for each that is still to come.
fn of_roll<'a>(view: &'a View, pending: &'a PendingRoll) -> Option<Vec<Picture<'a>>> {
    let side = pending.next.unwrap_or_default();
    let throw = pending.roll.throws.get(side)?;
    let team = throw.seat.map_or(Team::ENEMY, Team::of_seat);
    let mut pictures = vec![view.piece(throw.piece).map_or(Picture::Side(&throw.label, team), Picture::Piece)];
    match throw.count.saturating_sub(pending.entered.get(side).map_or(0, Vec::len)) {
        left @ ..MOST_PICTURES => pictures.extend((0..left).map(|_| Picture::Die(&throw.die))),
        left => pictures.extend([Picture::Die(&throw.die), Picture::Sign(format!("×{left}"))]),
    }
    Some(pictures)
}

/// Who can act, and what they can do.
fn of_choice(view: &View) -> Vec<Picture<'_>> {
    let can_act = |piece: &&PieceView| view.buttons.iter().any(|button| button.actor == Some(piece.piece.id));
    let active = view.piece(view.game.active).filter(can_act);
    let actors = active.map_or_else(|| view.game.pieces.iter().filter(can_act).take(3).collect(), |one| vec![one]);
    let mut icons: Vec<Icon> = Vec::new();
    for button in view.buttons.iter().filter(|button| active.is_none_or(|one| button.actor == Some(one.piece.id))) {
        if !icons.contains(&button.icon) && !matches!(button.icon, Icon::Actor | Icon::Next) {
            icons.push(button.icon);
        }
    }
    let deeds = icons.into_iter().map(|icon| match icon {
        Icon::Token(face) => Picture::Chip(PieceKind::Token(face)),
        icon => Picture::Icon(icon),
    });
    actors.into_iter().map(Picture::Piece).chain(deeds).take(MOST_PICTURES).collect()
}
