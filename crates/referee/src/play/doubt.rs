//! In a poor picture a figure may have moved unseen, so nothing that rests on its place is called.

use tablesight_core::geometry::VisionFrame;
use tablesight_core::observation::Notice;
use tablesight_core::table::{Piece, PieceId};
use tablesight_games::{Icon, Shape, Tone};

use super::Referee;
use crate::command::Command;
use crate::view::{Button, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PictureQuality {
    Good,
    /// It does not show every piece.
    Poor,
    /// It shows none.
    Useless,
}

impl Referee {
    pub(crate) fn judge_picture(&mut self, notices: &[Notice<VisionFrame>]) {
        self.picture = if notices.iter().any(Notice::stops_measuring) {
            PictureQuality::Useless
        } else if notices.iter().any(Notice::may_hide_pieces) {
            PictureQuality::Poor
        } else {
            PictureQuality::Good
        };
    }

    /// The figures that the picture fails to show, and for whose places no player has vouched.
    fn doubted_figures(&self) -> Vec<Piece> {
        if self.picture == PictureQuality::Good || self.no_camera || self.restoring {
            return Vec::new();
        }
        let is_shown = |id: PieceId| {
            self.picture == PictureQuality::Poor && self.seen_pieces.get(id).is_some_and(|piece| piece.seen)
        };
        let mut figures = self.game().pieces();
        figures.retain(|piece| {
            piece.figure().is_some() && piece.seen && !is_shown(piece.id) && !self.excused.contains(&piece.id)
        });
        figures
    }

    pub(super) fn withhold_verdicts(&self, view: &mut View) {
        let doubted = self.doubted_figures();
        let Some(first) = doubted.first().filter(|_| view.outcome.is_none()) else { return };
        let is_doubted = |id: Option<PieceId>| doubted.iter().any(|piece| Some(piece.id) == id);
        for button in view.buttons.iter_mut().filter(|button| button.target.is_some()) {
            button.too_close_to_call |= is_doubted(button.actor) || is_doubted(button.target);
        }
        let is_aim = |shape: &Shape, tone: Tone| matches!((shape, tone), (Shape::Line(..), Tone::Danger | Tone::Quiet));
        view.game.marks.retain(|mark| !is_aim(&mark.shape, mark.tone));
        let is_enemy_turn = view.game.turn.is_none() && view.game.round > 0;
        if is_enemy_turn && !view.aiming {
            let name = self.name_of(first.id);
            view.prompt = format!("I cannot see {name}, so I cannot tell who is nearest. Has {name} moved?");
            view.buttons = vec![
                Button::new("It has not moved", Icon::Yes, Command::Place(first.clone())),
                Button::new("Show me where", Icon::Move, Command::Aim(first.id)),
            ];
            view.needs_press = true;
            view.automatic = None;
            view.pending_roll = None;
            view.ghosts.clear();
            view.game.marks.clear();
        }
    }
}
