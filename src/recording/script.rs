//! The choices that people made in a recording, to be made again as its footage plays.

use std::collections::VecDeque;

use super::{Record, Recording};
use crate::referee::{Command, Entry, Referee};

pub struct Script {
    cues: VecDeque<Cue>,
}

struct Cue {
    time_s: f64,
    /// How far the game had come.
    beats: usize,
    action: Action,
}

enum Action {
    /// `moves_on` if play went on from it, so that it is not needed once vision has got there alone.
    Choose {
        command: Command,
        moves_on: bool,
    },
    /// Footage is frozen during a scan, so it never shows the token going back.
    EndScan,
    LayAgain,
}

impl Script {
    pub fn of(recording: &Recording) -> Self {
        let (mut cues, mut beats) = (VecDeque::new(), 0);
        let is_beat = |record: &Record| matches!(record, Record::Play(entry) if entry.is_beat());
        for (index, line) in recording.lines.iter().enumerate() {
            let action = match &line.record {
                Record::Play(Entry::Choice(command)) => {
                    let mut later = recording.lines[index + 1..].iter().map(|line| &line.record);
                    let moves_on = later.find(|record| !matches!(record, Record::Unknown(_))).is_some_and(is_beat);
                    Action::Choose { command: command.clone(), moves_on }
                }
                Record::Resumed { .. } => Action::LayAgain,
                record if is_beat(record) => Action::EndScan,
                _ => continue,
            };
            cues.push_back(Cue { time_s: line.time_s, beats, action });
            beats += usize::from(is_beat(&line.record));
        }
        Self { cues }
    }

    /// Makes the choices that are due, each once the game has come as far as it had, and says whether it made any.
    pub fn play(&mut self, time_s: f64, referee: &mut Referee) -> bool {
        let mut acted = false;
        while let Some(cue) =
            self.cues.front().filter(|cue| cue.time_s <= time_s && cue.beats <= referee.history().beats())
        {
            let is_past = cue.beats < referee.history().beats();
            match &cue.action {
                Action::Choose { moves_on: true, .. } if is_past => {}
                // What is refused now may fit once vision has caught up.
                Action::Choose { command, .. } if !referee.command(command.clone()) && !is_past => break,
                Action::Choose { .. } => {}
                Action::EndScan if referee.is_frozen() && !is_past => drop(referee.command(Command::GoOn)),
                Action::EndScan => {}
                Action::LayAgain => referee.lay_again(),
            }
            self.cues.pop_front();
            acted = true;
        }
        acted
    }
}
