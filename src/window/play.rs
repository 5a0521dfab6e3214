//! The game being played, as the screens see it.

use std::path::Path;

use tablesight_core::geometry::Spot;
use tablesight_games::{Note, PieceView, Role, narrator, percent};
use tablesight_referee::View;
use tablesight_runtime::runner::SaveStatus;

use super::performance::Performance;

pub struct Play {
    pub view: View,
    /// The demo, which plays itself, is not saved.
    pub saving: Option<SaveStatus>,
    /// In practice, where the enemies last walked from and to. Nobody carried them, so it is easily missed.
    pub trails: Vec<[Spot; 2]>,
    pub performance: Performance,
    /// What was last read aloud.
    spoken_commentary: Vec<Note>,
    spoken_prompt: String,
}

impl Play {
    pub fn new(view: View, saving: Option<SaveStatus>, seed: u64) -> Self {
        let performance = Performance::after(&view, seed);
        let spoken_commentary = view.commentary.clone();
        Self { view, saving, trails: Vec::new(), performance, spoken_commentary, spoken_prompt: String::new() }
    }

    pub fn follow(&mut self, view: View, saving: Option<SaveStatus>) {
        let before = std::mem::replace(&mut self.view, view);
        // They stay through the enemies' dice, until a player has done something.
        let is_stale = before.game.turn.is_some() && before.game.pieces != self.view.game.pieces;
        if is_stale || self.view.can_redo {
            self.trails.clear();
        }
        if self.view.practice && !self.view.can_redo {
            self.trails.extend(enemy_walks(&before, &self.view));
        }
        self.performance.follow(&self.view);
        self.saving = saving;
    }

    pub fn path(&self) -> Option<&Path> {
        self.saving.as_ref().map(|saving| saving.path.as_path())
    }

    pub fn keeps_footage(&self) -> bool {
        self.saving.as_ref().is_some_and(|saving| saving.keeps_footage)
    }

    pub fn is_demo(&self) -> bool {
        self.saving.is_none()
    }

    /// What has not been read aloud yet: the latest news, then what to do now.
    pub fn take_words(&mut self) -> Option<String> {
        let view = &self.view;
        // Its choice follows at once, and would cut these words short.
        if view.thinking {
            return None;
        }
        let prompt = view.question.as_ref().map_or(&view.prompt, |question| &question.text);
        let told = std::mem::replace(&mut self.spoken_commentary, view.commentary.clone());
        let asked = std::mem::replace(&mut self.spoken_prompt, prompt.clone());
        let kept = (0..=told.len()).rev().find(|&count| view.commentary.starts_with(&told[told.len() - count..]));
        // An undo brings back old lines, which are no news.
        let fresh = if view.can_redo { &[] } else { &view.commentary[kept.unwrap_or_default()..] };
        let mut words: Vec<&str> = fresh[fresh.len().saturating_sub(2)..].iter().map(|note| &*note.text).collect();
        let narrated = std::mem::take(&mut self.performance.unspoken);
        if !narrated.is_empty() {
            words = narrated[narrated.len().saturating_sub(2)..].iter().map(String::as_str).collect();
        }
        if asked != *prompt || !words.is_empty() {
            words.push(prompt);
        }
        words.dedup();
        (!words.is_empty()).then(|| words.join(" "))
    }

    /// Everything on the screen, the most pressing first.
    pub fn all_words(&self) -> String {
        let view = &self.view;
        let question = view.question.as_ref();
        let mut words = vec![question.map_or(&view.prompt, |question| &question.text).clone()];
        words.extend(view.notice.iter().chain(&view.advice).cloned());
        let buttons = question.map_or(&view.buttons, |question| &question.buttons);
        for button in buttons {
            let odds = button.odds.map(|odds| format!(", {}", percent(odds))).unwrap_or_default();
            let actor = view.piece(button.actor).map(|piece| &piece.name).filter(|name| !button.label.contains(*name));
            words.push(format!("{}{}{odds}.", actor.map(|name| format!("{name}: ")).unwrap_or_default(), button.label));
        }
        words.extend(view.ghosts.iter().filter(|ghost| !ghost.done).map(|ghost| ghost.text.clone()));
        words.extend(view.game.dice_result.clone());
        let awards = view.story.iter().flat_map(|story| &story.awards).map(Some).chain(std::iter::repeat(None));
        for (seat, award) in view.game.seats.iter().zip(awards) {
            words.push(format!("{} has {}.", seat.name, seat.score));
            words.extend(award.map(|award| format!("{}! {}", award.title, award.why)));
        }
        words.extend(view.story.iter().flat_map(|story| &story.highlights).map(narrator::plainly));
        words.extend(view.game.last_round.map(|last| format!("Round {} of {last}.", view.game.round)));
        words.dedup();
        words.join(" ")
    }
}

fn enemy_walks(before: &View, after: &View) -> Vec<[Spot; 2]> {
    let enemies = after.game.pieces.iter().filter(|view| matches!(view.role, Role::Enemy | Role::Boss));
    let walk = |now: &PieceView| {
        let was = before.game.pieces.iter().find(|was| was.piece.id == now.piece.id)?;
        (was.piece.at.flat_distance_to(now.piece.at) > 2.0 * now.radius_mm).then_some([was.piece.at, now.piece.at])
    };
    enemies.filter_map(walk).collect()
}
