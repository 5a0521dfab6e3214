//! The choices for a new game, described so that one screen serves every game.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Problem, likely_fix};

#[derive(Clone, Debug, PartialEq)]
pub struct Menu {
    pub title: String,
    pub blurb: String,
    pub seats: RangeInclusive<usize>,
    /// The default name of each seat that there can be.
    pub seat_names: Vec<String>,
    /// The ready-made squads that suit the options ticked. Never empty; two seats may take the same one.
    pub squads: Vec<Squad>,
    pub options: Vec<MenuOption>,
    /// It is played on a board, whose corners belong in [`Setup::board_corners`](super::Setup::board_corners).
    pub has_board: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Squad {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    /// "Jedi, 3 dice".
    pub detail: String,
}

/// A scenario or option that can be ticked.
#[derive(Clone, Debug, PartialEq)]
pub struct MenuOption {
    /// As given to `--with`.
    pub name: String,
    pub title: String,
    pub blurb: String,
}

impl MenuOption {
    pub fn of((name, title, blurb): (&str, &str, &str)) -> Self {
        Self { name: name.into(), title: title.into(), blurb: blurb.into() }
    }
}

/// What was chosen from a [`Menu`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub seats: Vec<SeatChoice>,
    pub options: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeatChoice {
    pub name: String,
    pub squad: String,
    /// One for each of the squad's members.
    pub members: Vec<MemberChoice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberChoice {
    /// The number on its card.
    pub figure: u8,
    pub name: String,
}

impl Menu {
    pub fn squad(&self, name: &str) -> Option<&Squad> {
        self.squads.iter().find(|squad| squad.name == name)
    }

    /// Ready-made choices: a different squad for each seat, and figures numbered from 1.
    pub fn suggest(&self, seats: usize, options: &[String]) -> Choices {
        let mut choices = Choices { seats: Vec::new(), options: options.to_vec() };
        for (seat, squad) in self.squads.iter().cycle().take(seats).enumerate() {
            let name = self.seat_names.get(seat).cloned().unwrap_or_default();
            choices.seats.push(SeatChoice { name, squad: String::new(), members: Vec::new() });
            choices.give(seat, squad);
        }
        choices
    }

    pub(super) fn check_options(&self, options: &[String]) -> Result<(), Problem> {
        let names: Vec<&str> = self.options.iter().map(|option| option.name.as_str()).collect();
        options.iter().find(|option| !names.contains(&option.as_str())).map_or(Ok(()), |unknown| {
            Err(Problem::new(format!("{} has no option \"{unknown}\". {}", self.title, likely_fix(unknown, &names))))
        })
    }

    pub(super) fn check(&self, choices: &Choices) -> Result<(), Problem> {
        self.check_options(&choices.options)?;
        if !self.seats.contains(&choices.seats.len()) {
            let least = self.seats.start();
            let most = self.seats.end();
            let seats = if least == most { least.to_string() } else { format!("{least} to {most}") };
            return Err(Problem::new(format!("{} is for {seats} players, not {}", self.title, choices.seats.len())));
        }
        let mut figures = BTreeSet::new();
        for seat in &choices.seats {
            if self.squad(&seat.squad).is_none_or(|squad| squad.members.len() != seat.members.len()) {
                return Err(Problem::new(format!("{} does not suit this game. Choose another squad", seat.squad)));
            }
            for MemberChoice { figure, name } in &seat.members {
                if !(1..=99).contains(figure) || !figures.insert(*figure) {
                    return Err(Problem::new(format!("{name} cannot be figure {figure}. Choose a card that is free")));
                }
            }
        }
        Ok(())
    }
}

impl Choices {
    /// Gives a seat a squad, on the lowest figure numbers that the other seats leave free.
    pub fn give(&mut self, seat: usize, squad: &Squad) {
        self.seats[seat].members.clear();
        let taken: BTreeSet<u8> =
            self.seats.iter().flat_map(|seat| &seat.members).map(|member| member.figure).collect();
        let free = (1..=99).filter(|figure| !taken.contains(figure));
        let members =
            squad.members.iter().zip(free).map(|(member, figure)| MemberChoice { figure, name: member.name.clone() });
        self.seats[seat].members = members.collect();
        self.seats[seat].squad.clone_from(&squad.name);
    }
}
