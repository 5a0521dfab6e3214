//! A finished game, told in a few highlights and a true award for every player.

use std::collections::BTreeMap;

use serde::Serialize;

use tablesight_core::text::counted;

use crate::icon::Icon;
use crate::moment::{Actor, Moment, MomentKind};
use crate::seat::Seat;

const HIGHLIGHTS: usize = 3;
/// Winning a duel with less chance than this is a story in itself.
const LONG_ODDS: f64 = 0.4;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Story {
    /// In the order in which they happened.
    pub highlights: Vec<Moment>,
    /// By seat.
    pub awards: Vec<Award>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Award {
    pub title: &'static str,
    pub icon: Icon,
    /// "Made 2 rescues."
    pub why: String,
    /// The figure that did most to earn it. Empty if none did.
    pub figure: String,
}

/// Something to be good at.
struct Merit {
    /// For a player whom nobody outdid, and for any other.
    titles: [&'static str; 2],
    icon: Icon,
    /// What was done, and the word for one of them.
    words: [&'static str; 2],
    earned_by: fn(&Moment) -> Option<&Actor>,
}

fn by_kind<'a>(moment: &'a Moment, kinds: &[MomentKind]) -> Option<&'a Actor> {
    kinds.contains(&moment.kind).then_some(&moment.who)
}

/// The rarest first.
const MERITS: [Merit; 10] = [
    Merit {
        titles: ["Boss catcher", "Boss catcher"],
        icon: Icon::Boss,
        words: ["Caught the Boss", "time"],
        earned_by: |moment| by_kind(moment, &[MomentKind::BossCaptured]),
    },
    Merit {
        titles: ["Best rescuer", "Rescuer"],
        icon: Icon::Rescue,
        words: ["Made", "rescue"],
        earned_by: |moment| by_kind(moment, &[MomentKind::Rescue]),
    },
    Merit {
        titles: ["Luckiest", "Lucky"],
        icon: Icon::Dice,
        words: ["Beat the odds", "time"],
        earned_by: |moment| match moment.luck() {
            luck if luck > 0.5 => Some(&moment.who),
            luck if luck < -0.5 => Some(&moment.whom),
            _ => None,
        },
    },
    Merit {
        titles: ["Escape artist", "Slippery"],
        icon: Icon::Escape,
        words: ["Broke out of", "trap"],
        earned_by: |moment| by_kind(moment, &[MomentKind::Escape]),
    },
    Merit {
        titles: ["Bravest", "Brave"],
        icon: Icon::Melee,
        words: ["Went into", "fight"],
        earned_by: |moment| by_kind(moment, &[MomentKind::Hit, MomentKind::Miss]),
    },
    Merit {
        titles: ["Best catcher", "Catcher"],
        icon: Icon::Ranged,
        words: ["Made", "capture"],
        earned_by: |moment| by_kind(moment, &[MomentKind::Capture, MomentKind::BossCaptured]),
    },
    Merit {
        titles: ["Toughest", "Tough"],
        icon: Icon::Shield,
        words: ["Held off", "attack"],
        earned_by: |moment| (moment.kind == MomentKind::Miss).then_some(&moment.whom),
    },
    Merit {
        titles: ["Best treasure hunter", "Treasure hunter"],
        icon: Icon::Loot,
        words: ["Found", "treasure"],
        earned_by: |moment| by_kind(moment, &[MomentKind::Treasure]),
    },
    Merit {
        titles: ["Best racer", "Racer"],
        icon: Icon::Vehicle,
        words: ["Brought home", "racer"],
        earned_by: |moment| by_kind(moment, &[MomentKind::Home]),
    },
    Merit {
        titles: ["Boldest explorer", "Explorer"],
        icon: Icon::Scan,
        words: ["Walked into", "danger"],
        earned_by: |moment| by_kind(moment, &[MomentKind::Ambush, MomentKind::BossArrives, MomentKind::Trap]),
    },
];

impl Story {
    pub fn of(moments: &[Moment], seats: usize) -> Self {
        Self { highlights: highlights(moments), awards: awards(moments, seats) }
    }
}

/// The most stirring, of different kinds.
fn highlights(moments: &[Moment]) -> Vec<Moment> {
    let weight = |moment: &Moment| match moment.kind {
        MomentKind::BossCaptured => 9,
        MomentKind::Rescue => 8,
        MomentKind::Hit if 1.0 - moment.luck() < LONG_ODDS => 7,
        MomentKind::BossEscapes => 6,
        MomentKind::Escape | MomentKind::Home => 5,
        MomentKind::Capture | MomentKind::BossArrives => 4,
        MomentKind::Trap | MomentKind::Ambush => 3,
        MomentKind::Hit | MomentKind::Treasure => 2,
        MomentKind::Miss => 1,
        MomentKind::Win | MomentKind::NoWin => 0,
    };
    let mut ranked: Vec<_> = moments.iter().enumerate().filter(|(_, moment)| weight(moment) > 0).collect();
    ranked.sort_by_key(|(_, moment)| std::cmp::Reverse(weight(moment)));
    let mut chosen: BTreeMap<usize, &Moment> = BTreeMap::new();
    for (index, moment) in ranked {
        if chosen.len() < HIGHLIGHTS && chosen.values().all(|other| other.kind != moment.kind) {
            chosen.insert(index, moment);
        }
    }
    chosen.into_values().cloned().collect()
}

/// Each gets the rarest that it has earned and that is still free, and a top title before a lesser one.
fn awards(moments: &[Moment], seats: usize) -> Vec<Award> {
    let earners = MERITS.each_ref().map(|merit| moments.iter().filter_map(merit.earned_by).collect::<Vec<_>>());
    let count = |merit: usize, seat: Seat| earners[merit].iter().filter(|actor| actor.seat == Some(seat)).count();
    let is_top = |merit: usize, seat: Seat| (0..seats).all(|other| count(merit, other) <= count(merit, seat));
    let earned = |seat: Seat| (0..MERITS.len()).filter(move |&merit| count(merit, seat) > 0);
    let mut choosing: Vec<Seat> = (0..seats).collect();
    choosing.sort_by_key(|&seat| earned(seat).filter(|&merit| is_top(merit, seat)).count());
    let for_playing =
        Award { title: "Good sport", icon: Icon::Heart, why: "Played to the very end.".into(), figure: String::new() };
    let mut awards = vec![for_playing; seats];
    let mut given = Vec::new();
    for seat in choosing {
        let Some(index) = earned(seat).min_by_key(|&merit| (given.contains(&merit), !is_top(merit, seat))) else {
            continue;
        };
        given.push(index);
        let Merit { titles, icon, words: [deed, thing], .. } = MERITS[index];
        let own: Vec<&str> =
            earners[index].iter().filter(|actor| actor.seat == Some(seat)).map(|actor| &*actor.name).collect();
        let figure = own.iter().max_by_key(|name| own.iter().filter(|other| other == name).count());
        let how_many = if (own.len(), thing) == (1, "time") { "once".into() } else { counted(own.len(), thing) };
        awards[seat] = Award {
            title: titles[usize::from(!is_top(index, seat))],
            icon,
            why: format!("{deed} {how_many}."),
            figure: figure.copied().unwrap_or_default().into(),
        };
    }
    awards
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_player_gets_an_award_and_a_top_title_only_if_nobody_did_more() {
        let rescue = |name: &str, seat| Moment::new(MomentKind::Rescue, Actor::new(name, Some(seat)), None);
        let story = Story::of(&[rescue("Ted", 0), rescue("Rex", 1), rescue("Pip", 1), rescue("Pip", 1)], 3);
        let told: Vec<_> = story.awards.iter().map(|award| (award.title, &*award.why, &*award.figure)).collect();
        assert_eq!(
            told,
            [
                ("Rescuer", "Made 1 rescue.", "Ted"),
                ("Best rescuer", "Made 3 rescues.", "Pip"),
                ("Good sport", "Played to the very end.", "")
            ]
        );
        assert_eq!(story.highlights.len(), 1);
    }
}
