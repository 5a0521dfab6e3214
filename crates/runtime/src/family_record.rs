//! What each player and each figure has done over all the finished games. It is worked out from their recordings.

use std::collections::BTreeMap;

use anyhow::Result;

use tablesight_games::{Award, Icon, MomentKind, Role, Seat, any};
use tablesight_referee::{GameSummary, History};

use crate::recording::{Library, Recording};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FamilyRecord {
    /// Both by name.
    pub players: BTreeMap<String, Career>,
    pub figures: BTreeMap<String, Career>,
    /// Games that could not be opened, and so are not counted.
    pub unread: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Career {
    pub games: usize,
    pub wins: usize,
    pub captures: usize,
    /// By title, with how often it was given.
    pub awards: BTreeMap<&'static str, (Icon, usize)>,
}

impl FamilyRecord {
    /// It holds one game at a time. Simulated games, and the seats that the computer played, do not count.
    pub fn of(library: &Library) -> Result<Self> {
        let mut record = Self::default();
        for game in library.list()?.into_iter().filter(|game| !game.is_unfinished()) {
            let counted =
                Recording::open(&game.path).and_then(|recording| record.count(&recording, &recording.history()?));
            record.unread += usize::from(counted.is_err());
        }
        Ok(record)
    }

    fn count(&mut self, recording: &Recording, history: &History) -> Result<()> {
        let start = &recording.header.start;
        let GameSummary { seats, outcome, .. } = GameSummary::of(history.game());
        let Some(outcome) = outcome.filter(|_| !recording.header.simulated && start.setup.rules != any::NAME) else {
            return Ok(());
        };
        let heroes = start.setup.needs()?.into_iter().filter(|needed| needed.role == Role::Hero);
        let heroes: Vec<(Option<Seat>, String)> = heroes.map(|hero| (hero.seat, hero.name)).collect();
        let mut captures = history.moments(history.position());
        captures.retain(|moment| matches!(moment.kind, MomentKind::Capture | MomentKind::BossCaptured));
        let awards = history.story(history.position()).awards;
        for (seat, ((player, _), award)) in seats.into_iter().zip(&awards).enumerate() {
            if start.computers.contains_key(&seat) {
                continue;
            }
            let has_won = outcome.winners.contains(&seat);
            let captors = || captures.iter().map(|moment| &moment.who).filter(|who| who.seat == Some(seat));
            self.players.entry(player).or_default().add(has_won, captors().count(), Some(award));
            for (_, name) in heroes.iter().filter(|(owner, _)| *owner == Some(seat)) {
                let captures = captors().filter(|who| who.name == *name).count();
                self.figures.entry(name.clone()).or_default().add(
                    has_won,
                    captures,
                    Some(award).filter(|award| award.figure == *name),
                );
            }
        }
        Ok(())
    }
}

impl Career {
    fn add(&mut self, has_won: bool, captures: usize, award: Option<&Award>) {
        self.games += 1;
        self.wins += usize::from(has_won);
        self.captures += captures;
        if let Some(award) = award {
            self.awards.entry(award.title).or_insert((award.icon, 0)).1 += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use tablesight_referee::Header;

    use super::*;

    #[test]
    fn a_game_from_the_first_release_counts_but_a_simulated_one_does_not() {
        let folder = tempfile::TempDir::new().unwrap();
        let mut simulated =
            Recording::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/games/format-1.rec")).unwrap();
        let played = Recording::new(Header::played(simulated.header.start.clone(), None), simulated.lines.clone());
        simulated.header.simulated = true;
        for (name, recording) in [("a.rec", &played), ("b.rec", &played), ("c.rec", &simulated)] {
            std::fs::write(folder.path().join(name), recording.to_bytes()).unwrap();
        }
        let record = FamilyRecord::of(&Library::in_folder(folder.path())).unwrap();
        let steps = played.history().unwrap();
        let captures = steps.steps().flat_map(|step| &step.facts).filter(|fact| fact.get("captured").is_some()).count();
        assert!(captures > 0 && record.players.len() == 2);
        for careers in [&record.players, &record.figures] {
            assert!(careers.values().all(|career| career.games == 2));
            assert_eq!(careers.values().map(|career| career.captures).sum::<usize>(), 2 * captures);
        }
        assert!(record.players.values().all(|career| career.awards.values().all(|(_, times)| *times == 2)));
    }
}
