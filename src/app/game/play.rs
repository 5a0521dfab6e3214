//! The game being played, as the screens see it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::games::{Note, PieceView, Role};
use crate::geometry::{Camera, Spot};
use crate::recording::Sitting;
use crate::referee::{Start, View};
use crate::source::Frame;

/// The window and the camera's thread both reach the game, so that footage is kept without waking the window.
#[derive(Clone)]
pub struct SharedSitting(Arc<Mutex<Sitting>>);

/// What a frame meant to the game.
#[derive(Default)]
pub struct Framed {
    /// It may show a secret.
    pub frozen: bool,
    pub played: bool,
    /// Why something is not being saved.
    pub trouble: Option<String>,
}

impl SharedSitting {
    pub(in crate::app) fn lock(&self) -> MutexGuard<'_, Sitting> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn frame(&self, frame: &Frame, table_in_view: bool) -> Framed {
        let mut sitting = self.lock();
        let scripted_from = sitting.path().is_none().then(|| sitting.view().clone());
        sitting.set_table_in_view(table_in_view);
        sitting.frame(frame);
        let played = scripted_from.is_some_and(|view| view != *sitting.view());
        Framed { frozen: sitting.view().frozen, played, trouble: sitting.trouble() }
    }
}

pub struct Play {
    pub sitting: SharedSitting,
    pub view: View,
    /// In the game's frame.
    pub camera: Option<Camera>,
    pub start: Start,
    /// The recording. The demo, which plays itself, has none.
    pub path: Option<PathBuf>,
    /// In practice, where the enemies last walked from and to. Nobody carried them, so it is easily missed.
    pub trails: Vec<[Spot; 2]>,
    /// The commentary and prompt that were last read aloud.
    spoken: (Vec<Note>, String),
}

impl Play {
    pub fn new(sitting: Sitting) -> Self {
        let (view, referee) = (sitting.view().clone(), sitting.referee());
        Self {
            spoken: (view.commentary.clone(), String::new()),
            view,
            camera: None,
            trails: Vec::new(),
            start: referee.start().clone(),
            path: sitting.path().map(Path::to_owned),
            sitting: SharedSitting(Arc::new(Mutex::new(sitting))),
        }
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Sitting)) {
        let mut sitting = self.sitting.lock();
        change(&mut sitting);
        let before = std::mem::replace(&mut self.view, sitting.view().clone());
        let walks =
            if self.view.practice && !self.view.can_redo { enemy_walks(&before, &self.view) } else { Vec::new() };
        // They stay through the enemies' dice, until a player has done something.
        let is_stale = before.game.turn.is_some() && before.game.pieces != self.view.game.pieces;
        self.trails.retain(|_| !is_stale && !self.view.can_redo);
        self.trails.extend(walks);
        self.camera = sitting.camera().cloned();
        self.start.clone_from(sitting.referee().start());
    }

    /// Why something is not being saved.
    pub fn trouble(&self) -> Option<String> {
        self.sitting.lock().trouble()
    }

    /// Waits for the disk, and says whether the whole game so far is on it.
    pub fn save(&self) -> bool {
        self.sitting.lock().flush();
        self.why_unsaved().is_none()
    }

    pub fn why_unsaved(&self) -> Option<String> {
        self.sitting.lock().why_unsaved()
    }

    pub fn keeps_footage(&self) -> bool {
        self.sitting.lock().keeps_footage()
    }

    pub fn is_demo(&self) -> bool {
        self.path.is_none()
    }

    /// What has not been read aloud yet: the latest news, then what to do now.
    pub fn take_words(&mut self) -> Option<String> {
        let view = &self.view;
        let prompt = view.question.as_ref().map_or(&view.prompt, |question| &question.text);
        let (told, asked) = std::mem::replace(&mut self.spoken, (view.commentary.clone(), prompt.clone()));
        let kept = (0..=told.len()).rev().find(|&count| view.commentary.starts_with(&told[told.len() - count..]));
        // An undo brings back old lines, which are no news.
        let fresh = if view.can_redo { &[] } else { &view.commentary[kept.unwrap_or_default()..] };
        let mut words: Vec<&str> = fresh[fresh.len().saturating_sub(2)..].iter().map(|note| &*note.text).collect();
        words.extend((asked != *prompt || !fresh.is_empty()).then_some(prompt.as_str()));
        words.dedup();
        (!words.is_empty()).then(|| words.join(" "))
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
