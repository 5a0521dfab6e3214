//! Plays games through the widgets, taking the game's own hints as the players' wishes.

use std::sync::Arc;

use egui::{Pos2, vec2};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use tablesight_core::geometry::Spot;
use tablesight_core::table::PieceId;
use tablesight_games::{PieceView, Plan};
use tablesight_referee::{Button, Command, View};

use super::rig::Rig;

pub const SMALL_GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/games/small.toml");
pub const GAME_FILE_FIELD: &str = "Or type its path";
pub const MOST_STEPS: usize = 1500;

impl Rig {
    /// At the start screen, with no camera.
    pub fn at_home(folder: Arc<TempDir>) -> Self {
        let mut rig = Self::opening(&folder.path().join("none.jpg"), folder);
        rig.settle();
        rig
    }

    /// At the new-game screen, for practice.
    pub fn choosing() -> Self {
        let mut rig = Self::at_home(Arc::new(TempDir::new().unwrap()));
        rig.press("Practice: no camera or printer");
        rig
    }

    /// At the first choice of a short practice game between Nova and Bolt.
    pub fn practising() -> Self {
        let mut rig = Self::choosing();
        rig.enter(GAME_FILE_FIELD, SMALL_GAME);
        rig.press("Start");
        rig.play_until(|view| view.can_hint);
        rig
    }

    pub fn view(&self) -> &View {
        &self.model().play.as_ref().unwrap().view
    }

    pub fn piece(&self, id: PieceId) -> PieceView {
        self.view().game.pieces.iter().find(|view| view.piece.id == id).unwrap().clone()
    }

    pub fn hint(&mut self) -> Option<Plan> {
        self.referee().game().hint()
    }

    /// Where a spot is on a plan of the table, going by two heroes.
    pub fn on_plan(&self, spot: Spot) -> Pos2 {
        let mut heroes = self.view().game.pieces.iter().filter(|view| view.seat.is_some());
        let a = heroes.next().unwrap();
        let b = heroes.next_back().unwrap();
        let from = self.place_of(&a.name);
        let at = a.piece.at;
        let scale = from.distance(self.place_of(&b.name)) / at.flat_distance_to(b.piece.at) as f32;
        from + vec2((spot.x - at.x) as f32, (at.y - spot.y) as f32) * scale
    }

    /// Presses the button that the view describes, among any others with its label.
    fn choose(&mut self, button: &Button) {
        let before = self.view().buttons.iter().take_while(|other| *other != button);
        let index = before.filter(|other| other.label == button.label).count();
        self.harness.get_all_by_role_and_label(egui::Role::Button, &button.label).nth(index).unwrap().click_accesskit();
        self.settle();
    }

    pub fn play_step(&mut self) {
        if self.view().thinking {
            return self.wait("the computer's plan", |rig| !rig.view().thinking);
        }
        let view = self.view().clone();
        if view.question.is_some() {
            return self.press("Allow it");
        }
        let hint = self.hint().filter(|_| view.can_hint);
        let is_hinted =
            |button: &&Button| hint.as_ref().is_some_and(|hint| button.command == Command::Act(hint.action.clone()));
        match (view.buttons.iter().find(is_hinted), hint.as_ref().and_then(|hint| hint.moves.as_ref())) {
            (None, Some(to)) => self.drag(self.on_plan(self.piece(to.id).piece.at), self.on_plan(to.at)),
            (hinted, _) => self.choose(hinted.unwrap_or(&view.buttons[0])),
        }
    }

    pub fn play_until(&mut self, is_so: impl Fn(&View) -> bool) {
        for _ in 0..MOST_STEPS {
            if is_so(self.view()) {
                return;
            }
            self.play_step();
        }
        panic!("the game is stuck at {:#?}", self.view());
    }
}
