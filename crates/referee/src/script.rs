//! The choices that people made in a recording, to be made again as its footage plays.

use std::collections::VecDeque;

use crate::command::Command;
use crate::format::{Line, Record};
use crate::log::Entry;
use crate::play::Referee;

/// All its presses must come from one client, since the aims, taps and dice of a format 1 log build on each other.
pub struct Script {
    queue: VecDeque<Scripted>,
}

/// What to do next.
pub enum Cue {
    /// If it is refused and `is_needed`, it may fit once vision has caught up: ask again later, without advancing.
    Press { command: Command, is_needed: bool },
    /// The game was resumed here.
    Restore,
}

struct Scripted {
    time_s: f64,
    /// How far the game had come.
    beats: usize,
    kind: ScriptedKind,
}

enum ScriptedKind {
    /// `moves_on` if play went on from it, so that it is not needed once vision has got there alone.
    Choice {
        command: Command,
        moves_on: bool,
    },
    /// Footage is frozen during a scan, so it never shows the token going back. Any step may be the end of one.
    Step,
    Resumed,
}

impl Script {
    pub fn of(lines: &[Line]) -> Self {
        let is_beat = |record: &Record| matches!(record, Record::Play(entry) if entry.is_beat());
        let mut queue = VecDeque::new();
        let mut beats = 0;
        for (index, line) in lines.iter().enumerate() {
            let kind = match &line.record {
                Record::Play(Entry::Choice(command)) => {
                    let mut later = lines[index + 1..].iter().map(|line| &line.record);
                    let moves_on = later.find(|record| !matches!(record, Record::Unknown(_))).is_some_and(is_beat);
                    ScriptedKind::Choice { command: command.clone(), moves_on }
                }
                Record::Resumed { .. } => ScriptedKind::Resumed,
                record if is_beat(record) => ScriptedKind::Step,
                _ => continue,
            };
            queue.push_back(Scripted { time_s: line.time_s, beats, kind });
            beats += usize::from(is_beat(&line.record));
        }
        Self { queue }
    }

    /// The next cue, once its time has come and the game has come as far as it had.
    pub fn due(&mut self, time_s: f64, referee: &Referee) -> Option<Cue> {
        let beats = referee.history().beats();
        loop {
            let next = self.queue.front().filter(|next| next.time_s <= time_s && next.beats <= beats)?;
            let is_past = next.beats < beats;
            match &next.kind {
                ScriptedKind::Choice { command, moves_on } if !(*moves_on && is_past) => {
                    return Some(Cue::Press { command: command.clone(), is_needed: !is_past });
                }
                ScriptedKind::Step if referee.is_frozen() && !is_past => {
                    return Some(Cue::Press { command: Command::GoOn, is_needed: false });
                }
                ScriptedKind::Resumed => return Some(Cue::Restore),
                ScriptedKind::Choice { .. } | ScriptedKind::Step => self.advance(),
            }
        }
    }

    /// Moves on from the cue that was due.
    pub fn advance(&mut self) {
        self.queue.pop_front();
    }
}
