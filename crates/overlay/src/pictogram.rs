//! The prompt as a row of pictures, for a player who cannot read.

use tablesight_core::colours::Team;
use tablesight_core::table::PieceKind;
use tablesight_games::{Die, Icon, PieceView, Role};
use tablesight_referee::{Ghost, PendingRoll, View};

const MOST_PICTURES: usize = 6;

pub enum Picture<'a> {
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

impl Picture<'_> {
    pub fn name(&self) -> String {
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

pub fn pictures(view: &View) -> Vec<Picture<'_>> {
    if view.outcome.is_some() || view.game.roster.is_some() {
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
    let active = view.piece(view.game.active).filter(|piece| view.is_waiting || can_act(piece));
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

/// The side whose turn it is, which may be the enemies'. It is nobody's while the pieces are being put back.
pub fn team_in_turn(view: &View) -> Option<Team> {
    let game = &view.game;
    let has_enemies = game.pieces.iter().any(|piece| matches!(piece.role, Role::Enemy | Role::Boss));
    let is_enemy_turn = has_enemies && game.round > 0 && view.outcome.is_none();
    game.turn.map(Team::of_seat).or(is_enemy_turn.then_some(Team::ENEMY)).filter(|_| !view.restoring)
}
