//! The kit that one game needs, for the `kit` command and the set-up guide alike.

use std::collections::BTreeMap;

use anyhow::Result;

use tablesight_core::colours::{self, Rgb, Team};
use tablesight_core::geometry::board::{Barrier, Board, Cell, CellId, Ground};
use tablesight_core::table::{Face, PieceKind};
use tablesight_games::any::Roster;
use tablesight_games::{Role, Setup, Shape, Tone, registry};
use tablesight_kit::{BoardArt, CellArt, FigureLabel, Kit, Part, SpaceArt, WayArt};

/// The game's figures with their names and seats' colours, a topper for each vehicle, and its tokens and markers.
/// On a board, small toppers take the place of base cards.
pub fn kit_for(setup: &Setup) -> Result<Kit> {
    let mut kit = Kit { figures: BTreeMap::new(), chips: Vec::new(), ..Kit::default() };
    for needed in setup.needs()? {
        let PieceKind::Figure(figure) = needed.kind else {
            kit.chips.push(needed.kind);
            continue;
        };
        let team = match (needed.seat, needed.role) {
            (Some(seat), _) => Team::of_seat(seat),
            (None, Role::Boss) => Team::BOSS,
            (None, Role::Enemy) => Team::ENEMY,
            (None, Role::Hero) => Team::of_figure(figure),
            (None, _) => Team::SPARE,
        };
        // The card shows the number already.
        let name = needed.name.strip_suffix(&format!(" {figure}")).unwrap_or(&needed.name).to_owned();
        kit.figures.insert(figure, FigureLabel { name, team });
        if needed.role == Role::Vehicle {
            kit.roofed.insert(figure);
        }
    }
    if kit.chips.contains(&PieceKind::Token(Face::Down)) {
        kit.parts = [Part::Starter, Part::Markers].into();
    }
    if let Some(roster) = Roster::of(setup) {
        kit.parts = [Part::Corners, Part::Bases, Part::Figures, Part::Markers].into();
        kit.bases = roster.cards().map(|(_, card)| (card.figure, card.base)).collect();
    }
    if setup.board().is_some() {
        kit.parts.remove(&Part::Figures);
        kit.parts.extend([Part::SmallToppers, Part::Board]);
        kit.board = board_art(setup);
    }
    Ok(kit)
}

fn board_art(setup: &Setup) -> Option<BoardArt> {
    let rules = registry::find(&setup.rules).ok()?;
    let editor_support = rules.editor_support()?;
    let board = editor_support.board(setup).ok()?;
    let usual = rules.compose(&rules.menu(&[]).suggest(2, &[])).and_then(|usual| editor_support.board(&usual));
    let is_ours = usual.is_ok_and(|usual| usual == board);
    let size_mm = board.size_mm();
    let (ways, spaces, cells, barriers) = Default::default();
    let mut art = BoardArt { name: board.name.clone(), is_ours, size_mm, ways, spaces, cells, barriers };
    let Some(marks) = editor_support.artwork(setup) else { return Some(with_cells(art, board)) };
    for mark in marks {
        let (colour, emblem) = match mark.tone {
            Tone::Seat(seat) => (Some(Team::of_seat(seat).colour), Some(Team::of_seat(seat).emblem)),
            Tone::Quiet => (None, None),
            Tone::Hint => (Some(colours::SKY), None),
            _ => (Some(colours::ORANGE), None),
        };
        match mark.shape {
            Shape::Arrow(path) => {
                let colour = colour.unwrap_or(colours::GREY);
                art.ways.extend(path.windows(2).map(|ends| WayArt { from: ends[0], to: ends[1], colour }));
            }
            Shape::Ring { centre, radius_mm } => {
                art.spaces.push(SpaceArt {
                    at: centre,
                    diameter_mm: 2.0 * radius_mm,
                    colour,
                    emblem,
                    words: mark.label,
                });
            }
            _ => {}
        }
    }
    Some(art)
}

pub fn starter_kit() -> Result<Kit> {
    kit_for(&tablesight_games::registry::built_in("starter", &[], None)?)
}

/// Pale, to save ink, and with a word or a number on whatever is not plain floor.
fn with_cells(art: BoardArt, board: Board) -> BoardArt {
    const LEVELS: [Rgb; 5] = [[226, 240, 218], [240, 240, 200], [244, 224, 184], [228, 208, 196], [222, 222, 228]];
    let is_hilly = board.cells().iter().any(|cell| cell.level > 0);
    let cell_art = |(id, cell): (CellId, &Cell)| {
        let (colour, sign) = match cell.ground {
            Ground::Missing => return None,
            Ground::Low => ([248, 226, 196], "LOW".into()),
            Ground::Difficult => ([228, 218, 244], "ROUGH".into()),
            Ground::Water => ([200, 224, 250], "WATER".into()),
            Ground::Pit => ([120; 3], "PIT".into()),
            Ground::Open if is_hilly => (LEVELS[usize::from(cell.level).min(LEVELS.len() - 1)], cell.level.to_string()),
            Ground::Open => (colours::WHITE, String::new()),
            _ => ([70; 3], String::new()),
        };
        Some(CellArt { corners: board.corners(id), colour, sign })
    };
    let cells = board.cells().iter().enumerate().filter_map(cell_art).collect();
    let placed = board.placed(&[]);
    let barrier_art = |(one, other, barrier): (CellId, CellId, Barrier)| {
        let colour = if barrier == Barrier::Door { colours::ORANGE } else { colours::BLACK };
        placed.side(one, other).map(|(from, to)| WayArt { from, to, colour })
    };
    BoardArt { cells, barriers: placed.board.barriers().filter_map(barrier_art).collect(), ..art }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unnamed_player_is_called_by_the_colour_on_their_cards() {
        // The test-only track game has no cards.
        for name in registry::built_in_names() {
            let menu = registry::find_built_in(name).unwrap().0.menu(&[]);
            let words: Vec<_> = (0..*menu.seats.end()).map(|seat| Team::of_seat(seat).word).collect();
            assert_eq!(menu.seat_names, words, "{name}");
        }
    }
}
