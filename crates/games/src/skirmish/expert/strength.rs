//! What each figure is worth to its side, in a fight to the end with the board left out.

use crate::Seat;

/// Up to this many figures, every order in which they could fall is gone through.
pub const MOST_FOR_EXACT: usize = 12;
/// Enough for values that depend on each other to settle.
const PASSES: usize = 4;
/// In a fight that is as good as over, nobody changes the chance of winning. The square law still tells them apart.
const ROUGH_WEIGHT: f64 = 0.0025;

pub struct Fighter {
    pub seat: Seat,
    pub points: f64,
    /// It picks targets by their points, as most players do, and not by what wins the game.
    pub goes_by_points: bool,
    /// Of its turns.
    pub attacking_share: f64,
    /// What one attack on each fighter may be expected to do.
    pub attacks: Vec<Harm>,
}

/// As shares of a whole figure.
#[derive(Clone, Copy, Default)]
pub struct Harm {
    pub dealt: f64,
    pub reflected: f64,
}

/// By fighter. They average 1.
pub fn strengths(fighters: &[Fighter]) -> Vec<f64> {
    let rough = averaging_one(by_square_law(fighters));
    if fighters.len() > MOST_FOR_EXACT {
        return rough;
    }
    let chances = chances_of_first_seat(fighters);
    let everyone = chances.len() - 1;
    let margin = |fighter: usize| (chances[everyone] - chances[everyone & !(1 << fighter)]).abs();
    averaging_one((0..fighters.len()).map(|fighter| margin(fighter) + ROUGH_WEIGHT * rough[fighter]).collect())
}

fn averaging_one(values: Vec<f64>) -> Vec<f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.into_iter().map(|value| value / mean).collect()
}

/// By Lanchester's square law, a figure's strength is the root of the harm that it deals over the harm that it takes.
fn by_square_law(fighters: &[Fighter]) -> Vec<f64> {
    const LEAST_HARM: f64 = 0.01;
    let mut strengths = vec![1.0; fighters.len()];
    for _ in 0..PASSES {
        for (own, fighter) in fighters.iter().enumerate() {
            let [mut dealt, mut taken] = [LEAST_HARM; 2];
            for (other, enemy) in fighters.iter().enumerate().filter(|(_, other)| other.seat != fighter.seat) {
                dealt += (fighter.attacks[other].dealt + enemy.attacks[own].reflected) * strengths[other];
                taken += enemy.attacks[own].dealt / strengths[other];
            }
            strengths[own] = (dealt / taken).sqrt();
        }
    }
    strengths
}

/// For each set of fighters that might be left, as bits: the chance that the first seat wins, if they attack in no
/// order and each picks its own target.
pub fn chances_of_first_seat(fighters: &[Fighter]) -> Vec<f64> {
    let mut chances = vec![0.5; 1 << fighters.len()];
    for left in 1..chances.len() {
        let members: Vec<usize> = (0..fighters.len()).filter(|fighter| left >> fighter & 1 == 1).collect();
        let seat = fighters[members[0]].seat;
        if members.iter().all(|fighter| fighters[*fighter].seat == seat) {
            chances[left] = f64::from(seat == 0);
            continue;
        }
        let without = |fighter: usize| chances[left & !(1 << fighter)];
        let mut chance = members.iter().map(|fighter| without(*fighter)).sum::<f64>() / members.len() as f64;
        for _ in 0..PASSES {
            // How often someone falls, and how far that moves the chance.
            let [mut falls, mut shift] = [1e-9, 0.0];
            for &own in &members {
                let Fighter { seat, points, goes_by_points, attacking_share, attacks } = &fighters[own];
                let sign = if *seat == 0 { 1.0 } else { -1.0 };
                let shift_by = |other: usize| {
                    let Harm { dealt, reflected } = attacks[other];
                    dealt * (without(other) - chance) + reflected * (without(own) - chance)
                };
                let appeal = |other: usize| {
                    let Harm { dealt, reflected } = attacks[other];
                    if *goes_by_points {
                        dealt * fighters[other].points - reflected * points
                    } else {
                        sign * shift_by(other)
                    }
                };
                let enemies = members.iter().copied().filter(|other| fighters[*other].seat != *seat);
                let appealing = enemies.map(|other| (other, appeal(other))).filter(|(_, appeal)| *appeal > 0.0);
                if let Some((target, _)) = appealing.max_by(|a, b| a.1.total_cmp(&b.1)) {
                    falls += attacking_share * (attacks[target].dealt + attacks[target].reflected);
                    shift += attacking_share * shift_by(target);
                }
            }
            chance += shift / falls;
        }
        chances[left] = chance;
    }
    chances
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shooter(seat: Seat, dealt: f64) -> Fighter {
        let attacks = vec![Harm { dealt, reflected: 0.0 }; 3];
        Fighter { seat, points: 1.0, goes_by_points: false, attacking_share: 1.0, attacks }
    }

    #[test]
    fn one_against_two_must_win_two_exchanges_in_a_row() {
        let chances = chances_of_first_seat(&[shooter(0, 0.6), shooter(1, 0.2), shooter(1, 0.2)]);
        assert!((chances[0b011] - 0.6 / 0.8).abs() < 1e-6);
        assert!((chances[0b111] - 0.6 / 1.0 * 0.6 / 0.8).abs() < 1e-6);
    }

    #[test]
    fn going_by_points_leaves_the_dangerous_enemy_standing() {
        let mut fighters = [shooter(0, 0.6), shooter(1, 0.6), Fighter { points: 2.0, ..shooter(1, 0.2) }];
        assert!((chances_of_first_seat(&fighters)[0b111] - 0.6 / 1.4 * 0.6 / 0.8).abs() < 1e-6);
        fighters[0].goes_by_points = true;
        assert!((chances_of_first_seat(&fighters)[0b111] - 0.6 / 1.4 * 0.6 / 1.2).abs() < 1e-6);
    }

    #[test]
    fn four_times_the_harm_is_twice_the_strength() {
        let strengths = by_square_law(&[shooter(0, 0.8), shooter(1, 0.2), shooter(1, 0.2)]);
        assert!((strengths[0] / strengths[1] - 2.0).abs() < 0.1, "{strengths:?}");
    }
}
