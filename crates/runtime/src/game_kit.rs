//! The kit that one game needs, for the `kit` command and the set-up guide alike.

use std::collections::BTreeMap;

use anyhow::Result;

use tablesight_core::colours::{self, Team};
use tablesight_core::table::PieceKind;
use tablesight_games::{Role, Setup, Shape, Tone, registry};
use tablesight_kit::{BoardArt, FigureLabel, Kit, Part, SpaceArt, WayArt};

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
    let marks = editor_support.artwork(setup)?;
    let board = editor_support.board(setup).ok()?;
    let usual = rules.compose(&rules.menu(&[]).suggest(2, &[])).and_then(|usual| editor_support.board(&usual));
    let is_ours = usual.is_ok_and(|usual| usual == board);
    let size_mm = board.size_mm();
    let mut art = BoardArt { name: board.name, is_ours, size_mm, ways: Vec::new(), spaces: Vec::new() };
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
