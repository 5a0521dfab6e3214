//! The choices for a new game, described so that one screen serves every game.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use tablesight_core::text::likely_fix;

use crate::{Icon, Problem};

/// The squad of a seat whose members each have a kind of their own.
pub const OWN_SQUAD: &str = "Our own squad";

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
    /// Its dice are not six-sided ones with spots, so the camera cannot read them.
    pub has_special_dice: bool,
    /// It has no rules, so whatever the table shows is so.
    pub only_measures: bool,
    /// What a squad of the players' own can be built from, if the game allows one, and what it may cost.
    pub kinds: Vec<HeroKind>,
    pub points: u32,
    /// How many figures there are cards for, between all the seats.
    pub most_figures: usize,
}

impl Default for Menu {
    fn default() -> Self {
        Self {
            title: String::new(),
            blurb: String::new(),
            seats: 2..=2,
            seat_names: Vec::new(),
            squads: Vec::new(),
            options: Vec::new(),
            has_board: false,
            has_special_dice: false,
            only_measures: false,
            kinds: Vec::new(),
            points: 0,
            most_figures: usize::MAX,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeroKind {
    /// As a game file writes it.
    pub key: String,
    pub title: String,
    pub icon: Icon,
    pub points: u32,
    pub dice: u8,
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
    /// `None` for anything but a hero of one of the menu's kinds, with nothing added.
    pub kind: Option<String>,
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
    /// Names for the game's own figures.
    #[serde(skip)]
    pub enemies: Vec<MemberChoice>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatChoice {
    pub name: String,
    pub squad: String,
    /// One for each of the squad's members.
    pub members: Vec<MemberChoice>,
    /// Extra dice for each of its heroes, to help a younger player.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub handicap: u8,
}

fn is_zero(number: &u8) -> bool {
    *number == 0
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MemberChoice {
    /// The number on its card.
    pub figure: u8,
    pub name: String,
    /// Only in a squad of the players' own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

impl Menu {
    pub fn squad(&self, name: &str) -> Option<&Squad> {
        self.squads.iter().find(|squad| squad.name == name)
    }

    /// The ready-made squads, but for those that would not share out a limited number of cards.
    pub fn squads_for(&self, seats: usize) -> impl Iterator<Item = &Squad> + Clone {
        let share = self.most_figures / seats.max(1);
        let is_limited = self.squads.iter().any(|squad| squad.members.len() == share);
        self.squads.iter().filter(move |squad| !is_limited || squad.members.len() == share)
    }

    /// Whether a seat's squad is one that this menu allows.
    pub fn allows(&self, seat: &SeatChoice) -> bool {
        match self.squad(&seat.squad) {
            Some(squad) => squad.members.len() == seat.members.len(),
            None => {
                seat.squad == OWN_SQUAD
                    && !seat.members.is_empty()
                    && seat.members.iter().all(|member| self.points_of(member) > 0)
            }
        }
    }

    /// Ready-made choices: a different squad for each seat, and figures numbered from 1.
    pub fn suggest(&self, seats: usize, options: &[String]) -> Choices {
        let mut choices = Choices { options: options.to_vec(), ..Choices::default() };
        for (seat, squad) in self.squads_for(seats).cycle().take(seats).enumerate() {
            let name = self.seat_names.get(seat).cloned().unwrap_or_default();
            choices.seats.push(SeatChoice { name, ..SeatChoice::default() });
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
            if !self.allows(seat) {
                return Err(Problem::new(format!("{} does not suit this game. Choose another squad", seat.squad)));
            }
            for MemberChoice { figure, name, .. } in &seat.members {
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
        let members = squad.members.iter().zip(free).map(|(member, figure)| MemberChoice {
            figure,
            name: member.name.clone(),
            kind: None,
        });
        self.seats[seat].members = members.collect();
        self.seats[seat].squad.clone_from(&squad.name);
    }
}
