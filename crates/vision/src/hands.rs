//! Tells arms apart by where they cross the picture's edge, so that a lifted piece can wait for the hand that took it.

/// A set of hands, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hands(u64);

impl Hands {
    pub const NONE: Self = Self(0);

    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub fn shares_any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    /// Whether both sets are known, and have no hand in common.
    pub fn are_not(self, others: Self) -> bool {
        self != Self::NONE && others != Self::NONE && !self.shares_any(others)
    }
}

/// The hands whose arms cross each cell round the picture's edge.
#[derive(Clone)]
pub struct Crossings {
    along_edge: Vec<Hands>,
    hands_seen: u32,
}

impl Crossings {
    pub fn new(perimeter: usize) -> Self {
        Self { along_edge: vec![Hands::NONE; perimeter], hands_seen: 0 }
    }

    /// `covered` says which edge cells differ from the bare picture now.
    pub fn update(&mut self, covered: &[bool]) {
        let count = covered.len();
        // Between looks a shoulder moves far less than this.
        let drift = count / 5;
        let start = covered.iter().position(|covered| !covered).unwrap_or(0);
        let in_order: Vec<usize> = (start..start + count).collect();
        let still_covered = (0..count).filter(|&index| covered[index]);
        let staying = still_covered.fold(Hands::NONE, |hands, index| hands.with(self.along_edge[index]));
        let mut now = vec![Hands::NONE; count];
        for run in in_order.split(|index| !covered[index % count]).filter(|run| !run.is_empty()) {
            let earlier = |reach: usize| {
                let near = run[0] + count - reach..=run[run.len() - 1] + count + reach;
                near.fold(Hands::NONE, |hands, index| hands.with(self.along_edge[index % count]))
            };
            let newly_covered = run.iter().filter(|&index| self.along_edge[index % count] == Hands::NONE).count();
            // An arm that has moved may be any that is no longer where it was.
            let displaced =
                if newly_covered * 4 > run.len() { Hands(earlier(drift).0 & !staying.0) } else { Hands::NONE };
            let mut hands = earlier(0).with(displaced);
            if hands == Hands::NONE {
                self.hands_seen = self.hands_seen.wrapping_add(1);
                hands = Hands(1_u64.rotate_left(self.hands_seen));
            }
            run.iter().for_each(|index| now[index % count] = hands);
        }
        self.along_edge = now;
    }

    pub fn at(&self, index: usize) -> Hands {
        self.along_edge[index]
    }

    pub fn in_picture(&self) -> Hands {
        self.along_edge.iter().fold(Hands::NONE, |all, hands| all.with(*hands))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arms(places: &[usize]) -> Vec<bool> {
        (0..240).map(|index| places.iter().any(|place| (index + 240 - place) % 240 < 8)).collect()
    }

    #[test]
    fn a_hand_is_followed_round_the_edge_and_leaves_while_another_stays() {
        let mut crossings = Crossings::new(240);
        crossings.update(&arms(&[100, 236]));
        let (staying, leaving) = (crossings.at(100), crossings.at(2));
        assert!(!staying.shares_any(leaving));
        crossings.update(&arms(&[100, 12]));
        assert_eq!(crossings.at(12), leaving);
        crossings.update(&arms(&[100]));
        assert_eq!(crossings.in_picture(), staying);
    }
}
