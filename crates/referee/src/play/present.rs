//! Makes the view of a game for one client.

use tablesight_core::table::{Piece, PieceId};
use tablesight_games::{Awaiting, Gesture, Mark, Shape, Tone};

use super::Referee;
use crate::seating::Answerers;
use crate::selection::Selection;
use crate::tolerance::NEAR_ENOUGH_MM;
use crate::view::View;

impl Referee {
    /// For a client that has selected nothing.
    pub fn plain_view(&self) -> View {
        self.view(&Selection::default())
    }

    pub(crate) fn view(&self, selection: &Selection) -> View {
        let mut view = View {
            question: self.dice_question().or_else(|| self.question()),
            guesses: self.history.latest_guesses().into_iter().map(String::from).collect(),
            notice: selection.refusal.clone().or_else(|| self.unseen_piece()),
            ghosts: self.ghosts().into_iter().chain(self.greens.iter().cloned()).collect(),
            corrections: self.corrections(selection.piece),
            camera: self.camera.clone(),
            needs: self.needs.clone(),
            selected: selection.piece,
            aiming: selection.aiming.is_some(),
            idle: self.idle(),
            frozen: self.is_frozen(),
            peek: self.scan.as_ref().and_then(|scan| scan.peek).filter(|_| selection.is_peeking),
            restoring: self.restoring,
            can_read_dice: !self.start.practice && !self.has_special_dice,
            can_undo: self.history.undo().is_some() || !selection.dice.is_empty(),
            can_redo: !self.history.redo().is_empty(),
            ..View::of_position(&self.start, &self.history, self.history.position())
        };
        self.add_choices(&mut view, selection);
        self.add_advice(&mut view, selection);
        self.add_camera_dice(&mut view);
        view.automatic = self.automatic(&view);
        view.needs_press &= view.automatic.is_none();
        self.withhold_verdicts(&mut view);
        view
    }

    pub(crate) fn answerers(&self) -> Answerers {
        if self.only_measures {
            return Answerers::default();
        }
        let game = self.game().view();
        let (mut seats, instead_of_secret) = match self.game().awaiting() {
            Awaiting::Decide { seat, .. } => (vec![seat], game.secret.map(|secret| secret.prompt)),
            Awaiting::Reveal(reveal) => {
                let name = game.seats.get(reveal.seat).map_or("", |seat| &seat.name);
                (vec![reveal.seat], reveal.private.then(|| format!("{name} is looking at a token.")))
            }
            Awaiting::Chance(roll) => (roll.throws.iter().filter_map(|throw| throw.seat).collect(), None),
            Awaiting::Chore(_) | Awaiting::Over(_) => (Vec::new(), None),
        };
        seats.retain(|seat| !self.start.computers.contains_key(seat));
        Answerers { instead_of_secret: instead_of_secret.filter(|_| !seats.is_empty()), seats }
    }

    pub(super) fn idle(&self) -> Vec<Piece> {
        let known = self.game().pieces();
        let is_idle = |piece: &&Piece| !self.no_camera && known.iter().all(|known| known.id != piece.id);
        self.seen_pieces.pieces().filter(is_idle).cloned().collect()
    }

    /// Says so if the camera could not tell that something on offer has been done.
    fn unseen_piece(&self) -> Option<String> {
        let Awaiting::Decide { offers, .. } = self.game().awaiting() else { return None };
        let is_hidden = |id: &PieceId| {
            !self.no_camera && !self.excused.contains(id) && self.seen_pieces.get(*id).is_some_and(|piece| !piece.seen)
        };
        offers.iter().find_map(|offer| match &offer.gesture {
            Gesture::Move(piece, _) if is_hidden(piece) => Some(format!(
                "I cannot see {} just now. Uncover the tag, or drag the piece on screen.",
                self.name_of(*piece)
            )),
            Gesture::Take(chip) if is_hidden(chip) => Some(format!(
                "I cannot see {} just now. To take that token, press \"{}\".",
                self.name_of(*chip),
                offer.label
            )),
            _ => None,
        })
    }

    fn add_advice(&self, view: &mut View, selection: &Selection) {
        if let Some(hint) = &selection.hint {
            view.advice.push(hint.plan.why.clone());
            view.marks.extend(hint.plan.marks.iter().cloned());
        }
        let Some(spot) = selection.probed else { return };
        let threats = self.game().threats(spot);
        let tone = if threats.is_empty() { Tone::Good } else { Tone::Danger };
        view.marks.push(Mark::new(Shape::Ring { centre: spot, radius_mm: NEAR_ENOUGH_MM }, tone, ""));
        if threats.is_empty() {
            view.advice.push("Nobody could reach that spot next turn.".into());
        }
        for threat in threats {
            if let Some(from) = view.game.pieces.iter().find(|from| from.piece.id == threat.piece) {
                view.marks.push(Mark::new(Shape::Line(from.piece.at, spot), tone, ""));
            }
            view.advice.push(threat.text);
        }
    }
}
