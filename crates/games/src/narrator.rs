//! Tells each moment in words that it has not used before.

use std::collections::BTreeMap;

use tablesight_core::text::capitalised;

use crate::moment::{Moment, MomentKind};

/// The numbers of cries and of tellings have no common factor, so twenty lines pass before one comes again.
type Phrases = ([&'static str; 5], [&'static str; 4]);

const ALARM: [&str; 5] = ["Look out!", "Uh-oh!", "Watch out!", "Oh no!", "Yikes!"];
const CHEER: [&str; 5] = ["Hooray!", "Brilliant!", "Yes!", "Wow!", "Well done!"];
const DICE: [&str; 5] = ["Bam!", "Pow!", "Zap!", "Crash!", "Wham!"];
const RELIEF: [&str; 5] = ["Whoosh!", "So close!", "No way!", "Clang!", "Not this time!"];

/// `@` stands for whose moment it is, and `#` for the other.
fn phrases(kind: MomentKind) -> Phrases {
    match kind {
        MomentKind::Ambush => (
            ALARM,
            ["@ walks into an ambush.", "An enemy jumps out at @.", "Somebody was waiting for @.", "@ has company."],
        ),
        MomentKind::BossArrives => (
            ALARM,
            [
                "@ has found the Boss.",
                "The Boss looms over @.",
                "The Boss wants a word with @.",
                "@ has woken the Boss.",
            ],
        ),
        MomentKind::BossEscapes => {
            (ALARM, ["@ gets away.", "@ slips off with the loot.", "@ vanishes in smoke.", "@ will be back."])
        }
        MomentKind::Trap => {
            (ALARM, ["@ is caught in a trap.", "A trap snaps shut on @.", "@ is stuck fast.", "Down comes a net on @."])
        }
        MomentKind::Escape => {
            (CHEER, ["@ breaks free.", "No trap can hold @.", "@ wriggles out.", "@ is loose again."])
        }
        MomentKind::Rescue => {
            (CHEER, ["@ rescues #.", "@ sets # free.", "# is saved by @.", "@ pulls # out of trouble."])
        }
        MomentKind::Treasure => {
            (CHEER, ["@ grabs the treasure.", "Riches for @.", "@ fills a pocket.", "Finders keepers, @."])
        }
        MomentKind::Hit => {
            (DICE, ["@ beats #.", "@ is too strong for #.", "# cannot stop @.", "@ gets the better of #."])
        }
        MomentKind::Miss => (RELIEF, ["# holds @ off.", "# dodges @.", "@ cannot beat #.", "# stands firm against @."]),
        MomentKind::Capture => {
            (CHEER, ["@ catches #.", "That is the end of #, thanks to @.", "@ marches # away.", "# gives in to @."])
        }
        MomentKind::BossCaptured => (
            CHEER,
            ["@ has beaten #!", "# is no match for @!", "@ brings down #!", "Three cheers for @, who caught #!"],
        ),
        MomentKind::Home => (CHEER, ["@ is home.", "@ has made it.", "Safe at last, @.", "@ crosses the line."]),
        MomentKind::Win => (CHEER, ["The game goes to @!", "Victory for @!", "Take a bow, @!", "A big cheer for @!"]),
        MomentKind::NoWin => {
            (RELIEF, ["Nobody wins this one.", "There is no winner.", "Try again?", "Better luck next time."])
        }
    }
}

#[derive(Default)]
pub struct Narrator {
    /// Where in its phrases it begins, so that games differ.
    start: usize,
    told: BTreeMap<MomentKind, usize>,
    lines: usize,
}

impl Narrator {
    pub fn seeded(seed: u64) -> Self {
        Self { start: (seed % 20) as usize, ..Self::default() }
    }

    pub fn tell(&mut self, moment: &Moment) -> String {
        // Kinds share their cries, so each begins at another.
        let first = self.start + self.lines;
        let turn = self.told.entry(moment.kind).or_insert(first);
        let (cries, tellings) = phrases(moment.kind);
        let line = format!("{} {}", cries[*turn % cries.len()], fill(tellings[*turn % tellings.len()], moment));
        *turn += 1;
        self.lines += 1;
        line
    }
}

/// In the plainest of its words.
pub fn plainly(moment: &Moment) -> String {
    fill(phrases(moment.kind).1[0], moment)
}

fn fill(telling: &str, moment: &Moment) -> String {
    let part = |letter: char| match letter {
        '@' => moment.who.name.clone(),
        '#' => moment.whom.name.clone(),
        _ => letter.into(),
    };
    capitalised(&telling.chars().map(part).collect::<String>())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Actor;

    #[test]
    fn twenty_of_one_moment_are_told_in_twenty_ways_with_names_left_as_they_are() {
        let whom = Actor::new("the Boss", None);
        let moment = Moment { whom, ..Moment::new(MomentKind::Hit, Actor::new("R#2 @home", Some(0)), None) };
        let mut narrator = Narrator::seeded(7);
        let lines: BTreeSet<String> = (0..20).map(|_| narrator.tell(&moment)).collect();
        assert_eq!(lines.len(), 20);
        assert!(lines.iter().all(|line| line.contains("R#2 @home") && line.contains("he Boss")));
    }
}
