//! A script of actions on a scene, which yields frames and knows the truth behind each.

use std::sync::Arc;

use anyhow::Result;

use tablesight_core::table::{PieceId, PieceKind, Table};
use tablesight_frame::Frame;

use crate::animation::Animation;
use crate::{ActionTimes, HandAction, Prop, Renderer, Room, Scene};

/// Script it with [`Self::wait`], [`Self::play`] and [`Self::meanwhile`], then take [`Self::frames`]. Both can go on in
/// turns for as long as needed; nothing is drawn until a frame is asked for.
pub struct Film {
    animation: Animation,
    script: Vec<ActionTimes>,
    end_s: f64,
    /// The time of the latest frame taken.
    filmed_s: Option<f64>,
    renderer: Renderer,
    pub room: Room,
}

/// A time in which nothing moves. An arm may be leaning on the table.
#[derive(Clone, Debug, PartialEq)]
pub struct Rest {
    pub from_s: f64,
    pub to_s: f64,
    pub table: Table,
}

impl Film {
    /// The look's seed also chooses the arms' colours and paths.
    pub fn new(scene: Scene) -> Self {
        Self {
            animation: Animation::new(scene),
            script: Vec::new(),
            end_s: 0.0,
            filmed_s: None,
            renderer: Renderer::default(),
            room: Room::default(),
        }
    }

    /// Where the script ends so far.
    pub fn end_s(&self) -> f64 {
        self.end_s
    }

    /// Adds a rest.
    pub fn wait(&mut self, seconds: f64) {
        self.end_s += seconds.max(0.0);
    }

    /// Adds an action at the end. It fails if it names a prop that is not on the table.
    pub fn play(&mut self, action: HandAction) -> Result<ActionTimes> {
        self.play_at(self.end_s, action)
    }

    /// Adds one hand that picks up some dice, and then throws others. They may be the same, and either may be none.
    pub fn throw(&mut self, picked_up: &[PieceId], thrown: &[Prop]) -> Result<ActionTimes> {
        let times = self.animation.throw(self.end_s, picked_up, thrown)?;
        self.end_s = times.end_s;
        self.script.push(times);
        Ok(times)
    }

    /// Adds an action by another arm, starting `delay_s` after the previous action started.
    pub fn meanwhile(&mut self, delay_s: f64, action: HandAction) -> Result<ActionTimes> {
        let previous_s = self.script.last().map_or(self.end_s, |times| times.start_s);
        self.play_at(previous_s + delay_s, action)
    }

    fn play_at(&mut self, start_s: f64, action: HandAction) -> Result<ActionTimes> {
        let times = self.animation.act_out(start_s.max(self.filmed_s.unwrap_or(0.0)), action)?;
        self.end_s = self.end_s.max(times.end_s);
        self.script.push(times);
        Ok(times)
    }

    /// Adds the actions that make the pieces match `table`, one after another. Ids say which piece is which.
    pub fn follow(&mut self, table: &Table) -> Result<Vec<ActionTimes>> {
        let now = self.scene();
        let gone = now.props.iter().filter(|prop| prop.kind().is_some() && table.piece(prop.id).is_none());
        let mut actions: Vec<_> = gone.map(|prop| HandAction::Take(prop.id)).collect();
        for piece in &table.pieces {
            let Some(prop) = now.prop(piece.id) else {
                actions.push(HandAction::Bring(Prop::of_piece(piece)));
                continue;
            };
            if prop.at.distance_to(piece.at) > 1.5 {
                actions.push(HandAction::Move(piece.id, piece.at));
            }
            if let PieceKind::Token(face) = piece.kind
                && prop.kind() != Some(piece.kind)
            {
                actions.push(HandAction::Flip(piece.id, face));
            }
        }
        actions.into_iter().map(|action| self.play(action)).collect()
    }

    /// The scene at the end of the script.
    pub fn scene(&self) -> Scene {
        self.scene_at(self.end_s)
    }

    pub fn scene_at(&self, time_s: f64) -> Scene {
        self.animation.scene_at(time_s)
    }

    /// The times between actions, each with its true table. The table frame stays the first one if a corner card moves.
    pub fn rests(&self) -> Vec<Rest> {
        let mut busy: Vec<_> = self.script.iter().map(|times| (times.start_s, times.end_s)).collect();
        busy.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut rests = Vec::new();
        let mut from_s = 0.0_f64;
        for (to_s, busy_until_s) in busy.into_iter().chain([(self.end_s, self.end_s)]) {
            if to_s > from_s {
                let table = Table { time_s: from_s, ..self.scene_at(from_s.midpoint(to_s)).table() };
                rests.push(Rest { from_s, to_s, table });
            }
            from_s = from_s.max(busy_until_s);
        }
        rests
    }

    /// The frame at any time, even past the script's end. Gestures added later start no earlier than it.
    pub fn frame_at(&mut self, time_s: f64) -> Result<Frame> {
        self.filmed_s = Some(time_s);
        self.end_s = self.end_s.max(time_s);
        let picture = self.room.disturb(self.renderer.picture(&self.scene_at(time_s))?, time_s)?;
        Ok(Frame { time_s, still: false, picture: Arc::new(picture) })
    }

    /// The frame after the latest one taken, if the script reaches that far.
    pub fn next_frame(&mut self, per_second: f64) -> Option<Result<Frame>> {
        let time_s = self.filmed_s.map_or(0.0, |filmed_s| ((filmed_s * per_second).round() + 1.0) / per_second);
        (time_s <= self.end_s).then(|| self.frame_at(time_s))
    }

    /// The frames from the latest one taken to the script's end.
    pub fn frames(&mut self, per_second: f64) -> impl Iterator<Item = Result<Frame>> {
        std::iter::from_fn(move || self.next_frame(per_second))
    }
}
