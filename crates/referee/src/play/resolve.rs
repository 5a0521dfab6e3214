//! Turns a client's taps, aims and single dice into commands that mean the same without its selection.

use std::collections::BTreeSet;

use tablesight_core::geometry::Spot;
use tablesight_core::table::PieceId;
use tablesight_games::{Awaiting, Chore, Gesture, Refusal, Region, Strength, Task};

use super::Referee;
use crate::command::Command;
use crate::selection::{Hint, Selection};

impl Referee {
    /// Does the part of a command that concerns only its client, and gives whatever is left to play and log.
    pub(crate) fn resolve(&self, command: Command, selection: &mut Selection) -> Result<Option<Command>, Refusal> {
        match command {
            Command::Die(face) if self.reads_dice() && self.roll()?.has_ordinary_dice() => {
                return Ok(Some(Command::NameDie { at: None, face: Some(face) }));
            }
            Command::Die(face) => return self.enter_die(face, selection),
            Command::Aim(piece) => selection.aiming = Some(piece),
            Command::Tap(spot) => match selection.aiming.take().or_else(|| self.only_mover_to(spot, selection.piece)) {
                Some(piece) => return Ok(Some(Command::Move { piece, to: spot })),
                None => selection.probed = Some(spot),
            },
            Command::Select(piece) => {
                selection.piece = piece;
                selection.aiming = None;
                selection.probed = None;
                return Ok(piece.and_then(|piece| self.command_to_select(piece)));
            }
            Command::Hint if selection.hint.is_some() => selection.hint = None,
            Command::Hint => selection.hint = Some(self.hint(selection.piece)?),
            Command::Undo if !selection.dice.is_empty() => _ = selection.dice.pop(),
            other => return Ok(Some(other)),
        }
        Ok(None)
    }

    /// In some games, choosing the figure to act is a step of play.
    fn command_to_select(&self, piece: PieceId) -> Option<Command> {
        let Awaiting::Decide { offers, .. } = self.game().awaiting() else { return None };
        let offer = offers.into_iter().find(|offer| offer.gesture == Gesture::Select(piece))?;
        self.person_decides().then_some(Command::Act(offer.action))
    }

    fn enter_die(&self, face: u16, selection: &mut Selection) -> Result<Option<Command>, Refusal> {
        let pending_roll = selection.pending_roll(self.roll()?);
        let sides = pending_roll.next.map_or(0, |throw| pending_roll.roll.throws[throw].die.sides());
        Refusal::unless((1..=sides).contains(&face), || format!("That needs a whole number from 1 to {sides}."))?;
        selection.dice.push(face);
        let pending_roll = selection.pending_roll(pending_roll.roll);
        Ok(pending_roll.next.is_none().then_some(Command::Dice(pending_roll.entered)))
    }

    fn hint(&self, piece: Option<PieceId>) -> Result<Hint, Refusal> {
        let plan = self.game().hint_by(Strength::Best, piece);
        let plan = plan.ok_or_else(|| Refusal("There is nothing to choose just now.".into()))?;
        Ok(Hint { plan, piece, is_first_thought: true })
    }

    /// With no camera, a tap on a cell or a ring moves the one piece that can go there.
    fn only_mover_to(&self, spot: Spot, selected: Option<PieceId>) -> Option<PieceId> {
        if !self.no_camera || !self.person_decides() {
            return None;
        }
        let offers = match self.game().awaiting() {
            Awaiting::Decide { offers, .. } => offers,
            Awaiting::Chore(Chore { task: Task::Put { any_of, within_mm }, .. }) => {
                let wanted = any_of.first().filter(|wanted| wanted.at.flat_distance_to(spot) <= within_mm)?;
                return Some(wanted.id).filter(|_| wanted.figure().is_some());
            }
            _ => return None,
        };
        let movers = offers.into_iter().filter_map(|offer| match offer.gesture {
            Gesture::Move(piece, Region::Cells(cells)) => {
                cells.iter().any(|(_, cell)| cell.contains(spot)).then_some(piece)
            }
            _ => None,
        });
        let movers: BTreeSet<PieceId> = movers.collect();
        // Of several that share a named space, any will do.
        let pieces = self.game().view().pieces.into_iter().filter(|view| movers.contains(&view.piece.id));
        let places: BTreeSet<_> = pieces.map(|view| view.cells).collect();
        let is_shared = places.len() == 1 && !places.contains(&Vec::new());
        let selected = selected.filter(|piece| movers.contains(piece));
        selected.or(movers.first().copied().filter(|_| movers.len() == 1 || is_shared))
    }
}
