//! Which of a game's moments is on show. They only queue up behind each other: play never waits for one.

use std::collections::VecDeque;

use tablesight_games::narrator::Narrator;
use tablesight_games::{Moment, MomentKind};
use tablesight_referee::View;

/// When play runs further ahead than this, the oldest are left out.
const MOST_WAITING: usize = 2;

pub struct Told {
    pub moment: Moment,
    pub line: String,
}

pub struct Performance {
    narrator: Narrator,
    /// The latest step whose moments have been taken.
    step: Option<usize>,
    waiting: VecDeque<Told>,
    /// With the time at which it began.
    showing: Option<(Told, f64)>,
    /// The narrator's lines that have yet to be read aloud.
    pub unspoken: Vec<String>,
}

impl Told {
    pub fn length_s(&self) -> f64 {
        match self.moment.kind {
            _ if self.moment.duel.as_ref().is_some_and(|duel| duel.dice.is_some()) => 3.6,
            MomentKind::Win | MomentKind::BossCaptured | MomentKind::BossArrives => 3.0,
            _ => 2.2,
        }
    }
}

impl Performance {
    /// What has happened already is not shown.
    pub fn after(view: &View, seed: u64) -> Self {
        let step = view.moments.iter().map(|(step, _)| *step).max();
        Self { narrator: Narrator::seeded(seed), step, waiting: VecDeque::new(), showing: None, unspoken: Vec::new() }
    }

    pub fn follow(&mut self, view: &View) {
        if view.can_redo {
            self.stop();
        }
        let taken = self.step;
        for (step, moment) in view.moments.iter().filter(|(step, _)| Some(*step) > taken) {
            let line = self.narrator.tell(moment);
            self.step = Some(*step);
            self.unspoken.push(line.clone());
            self.waiting.push_back(Told { moment: moment.clone(), line });
        }
        self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING + usize::from(self.showing.is_none())));
    }

    pub fn stop(&mut self) {
        self.waiting.clear();
        self.showing = None;
    }

    /// Gives the kind of any moment that begins now.
    pub fn advance(&mut self, now_s: f64) -> Option<MomentKind> {
        self.showing.take_if(|(told, began_s)| now_s - *began_s >= told.length_s());
        if self.showing.is_some() {
            return None;
        }
        Some(self.showing.insert((self.waiting.pop_front()?, now_s)).0.moment.kind)
    }

    /// With how long it has been on show.
    pub fn showing(&self, now_s: f64) -> Option<(&Told, f64)> {
        self.showing.as_ref().map(|(told, began_s)| (told, now_s - began_s))
    }
}
