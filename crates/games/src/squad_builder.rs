//! Squads that the players make up from their own figures, and that are always even.

use crate::menu::{Choices, HeroKind, MemberChoice, Menu, OWN_SQUAD};
use crate::seat::Seat;

impl Menu {
    pub fn kind(&self, key: &str) -> Option<&HeroKind> {
        self.kinds.iter().find(|kind| kind.key == key)
    }

    pub fn points_of(&self, member: &MemberChoice) -> u32 {
        member.kind.as_deref().and_then(|key| self.kind(key)).map_or(0, |kind| kind.points)
    }

    /// Lets a seat's members be changed one by one. False if its ready-made squad has more than heroes of plain kinds.
    pub fn make_own(&self, choices: &mut Choices, seat: Seat) -> bool {
        let chosen = &mut choices.seats[seat];
        let Some(squad) = self.squad(&chosen.squad) else { return chosen.squad == OWN_SQUAD };
        if squad.members.iter().any(|member| member.kind.is_none()) {
            return false;
        }
        for (chosen, member) in chosen.members.iter_mut().zip(&squad.members) {
            chosen.kind.clone_from(&member.kind);
        }
        chosen.squad = OWN_SQUAD.into();
        true
    }

    /// What every side must add up to: the game's points, or all that the smallest squad can be worth.
    pub fn budget(&self, choices: &Choices) -> u32 {
        let dearest = self.kinds.iter().map(|kind| kind.points).max().unwrap_or_default();
        let own = choices.seats.iter().filter(|seat| seat.squad == OWN_SQUAD);
        own.map(|seat| dearest * seat.members.len() as u32).fold(self.points, u32::min)
    }

    /// Makes every side worth the same, by changing the kinds of as few figures as it can. `kept` is changed last.
    pub fn even_up(&self, choices: &mut Choices, kept: Option<u8>) {
        let budget = self.budget(choices);
        for seat in 0..choices.seats.len() {
            if budget < self.points && !self.make_own(choices, seat) {
                let plain = self.squads.iter().find(|squad| squad.members.iter().all(|member| member.kind.is_some()));
                plain.into_iter().for_each(|squad| choices.give(seat, squad));
                self.make_own(choices, seat);
            }
            if choices.seats[seat].squad == OWN_SQUAD {
                choices.seats[seat].members.truncate(budget as usize);
                self.spend(&mut choices.seats[seat].members, budget, kept);
            }
        }
    }

    /// Each member in turn, from the last, takes up as much of the difference as it can.
    fn spend(&self, members: &mut [MemberChoice], budget: u32, kept: Option<u8>) {
        let mut order: Vec<usize> = (0..members.len()).rev().collect();
        order.sort_by_key(|&index| Some(members[index].figure) == kept);
        for index in order {
            let own = self.points_of(&members[index]);
            let others = members.iter().map(|member| self.points_of(member)).sum::<u32>() - own;
            let miss = |points: u32| (others + points).abs_diff(budget);
            let best = self.kinds.iter().min_by_key(|kind| miss(kind.points));
            if let Some(best) = best.filter(|best| own == 0 || miss(best.points) < miss(own)) {
                members[index].kind = Some(best.key.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{SeededRng, registry};

    #[test]
    fn whatever_is_chosen_the_sides_stay_even_and_the_game_starts() {
        let rules = registry::GAMES[0];
        let menu = rules.menu(&[]);
        let rng = &mut SeededRng::seeded(1);
        for _ in 0..200 {
            let mut choices = menu.suggest(2 + rng.below(5), &[]);
            let seat = rng.below(choices.seats.len());
            if !menu.make_own(&mut choices, seat) {
                continue;
            }
            let members = &mut choices.seats[seat].members;
            members.truncate(1 + rng.below(3));
            members.iter_mut().for_each(|member| member.kind = rng.pick(&menu.kinds).map(|kind| kind.key.clone()));
            let first = members[0].clone();
            menu.even_up(&mut choices, Some(first.figure));
            rules.compose(&choices).unwrap();
            let members = &choices.seats[seat].members;
            assert!(members.len() < 3 || members[0] == first, "{members:?}");
        }
    }
}
