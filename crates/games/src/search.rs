//! The expert's search: expectimax over dice and unseen tokens, sampled where it cannot be exact.
//!
//! Each choice is followed for some turns, with everyone playing plainly. At a roll or a token, every outcome is
//! evaluated and weighed exactly, but only those that a sample falls on are followed further. So luck cancels out of
//! the estimate, and a few samples go a long way. All choices meet the same samples, and the worse half of them is
//! dropped at each stage.

use crate::request::Request;
use crate::rng::SeededRng;
use crate::rules::GameRules;

/// More would not change a choice.
const MOST_SAMPLES: usize = 200;
/// How many samples meet the same whims of the players.
const SHARING_WHIMS: usize = 2;
/// A line of play is cut off after this many steps, however large the game.
const LONGEST_LINE: usize = 300;

/// What the search needs to know of a game, for one decision by one seat. It must know nothing that the seat does not.
pub trait Lookahead<G> {
    /// How many positions the search should visit. It stops at half as many again.
    fn nodes(&self) -> usize;
    /// Whether [`play_on`](Self::play_on) uses its `rng`. If not, samples can share their way until luck parts them.
    fn has_whims(&self) -> bool {
        false
    }
    /// The game once whoever must decide has done something plain and sensible. It has to be quick, and
    /// should leave what is a matter of taste to `rng`, or the search would count on it.
    fn play_on(&mut self, game: &G, rng: &mut SeededRng) -> G;
    /// What the awaited roll or token can lead to, each with its chance.
    fn outcomes(&mut self, game: &G) -> Vec<(G, f64)>;
    fn is_far_enough(&self, game: &G) -> bool;
    /// How well the seat stands.
    fn evaluate(&self, game: &G) -> f64;
}

/// Something that the seat could do.
pub struct Choice<G> {
    pub leads_to: G,
    /// What it is worth in ways that the search cannot see, in the evaluation's units.
    pub merit: f64,
}

/// The index of the best choice. Give the likeliest first, since it stands if the budget is too small to tell.
pub fn best_choice<G: GameRules>(
    lookahead: &mut dyn Lookahead<G>,
    choices: &[Choice<G>],
    rng: &mut SeededRng,
) -> usize {
    let budget = lookahead.nodes();
    let spare = budget / 2;
    let mut search = Search { lookahead, nodes_left: budget + spare };
    let mut running: Vec<Estimate> = (0..choices.len()).map(|choice| Estimate { choice, total: 0.0 }).collect();
    // A trial with one sample shows how many each stage can afford.
    let mut nodes_for_a_sample: Option<usize> = None;
    while running.len() > 1 {
        let stages_left = running.len().next_power_of_two().ilog2() as usize;
        let nodes_before = search.nodes_left;
        let affordable = nodes_before.saturating_sub(spare) / stages_left / running.len();
        let count = nodes_for_a_sample.map_or(1, |nodes| (affordable / nodes).clamp(1, MOST_SAMPLES));
        let samples: Vec<Sample> = (0..count).map(|_| Sample(rng.below(u32::MAX as usize) as u64)).collect();
        let totals = running.iter().map(|estimate| search.total(&choices[estimate.choice], &samples));
        let Some(totals) = totals.collect::<Option<Vec<f64>>>() else { break };
        for (estimate, total) in running.iter_mut().zip(totals) {
            estimate.total += total;
        }
        let cost = ((nodes_before - search.nodes_left) / running.len() / count).max(1);
        if nodes_for_a_sample.replace(cost).is_some() {
            running.sort_by(|a, b| b.total.total_cmp(&a.total));
            running.truncate(running.len().div_ceil(2));
        }
    }
    running.first().map_or(0, |best| best.choice)
}

struct Estimate {
    choice: usize,
    /// Over the samples so far, which are the same for every choice still running.
    total: f64,
}

/// One way that all the dice could fall, and all the tokens lie.
#[derive(Clone, Copy)]
struct Sample(u64);

impl Sample {
    /// From 0 to 1, and always the same for one event.
    fn luck(self, event: u64) -> f64 {
        SeededRng::stream(self.0, event).between(0.0, 1.0)
    }

    fn whims(self, rolls: u32) -> SeededRng {
        SeededRng::stream(!self.0, rolls.into())
    }
}

/// How far a line of play has come.
#[derive(Clone, Copy, Default)]
struct Line {
    steps: usize,
    /// How often each seat has rolled, with the game's own pieces last.
    rolls: [u32; 8],
}

impl Line {
    /// Names a token or a roll so that other lines can meet it too: "Red's third roll".
    fn event(&mut self, request: &Request) -> u64 {
        let last = self.rolls.len() - 1;
        let roller = match request {
            Request::Reveal(tokens) => return u64::from(tokens[0].0),
            Request::Roll(roll) => roll.dice.first().and_then(|dice| dice.seat).map_or(last, |seat| seat.min(last)),
            _ => last,
        };
        self.rolls[roller] += 1;
        (roller as u64 + 1) << 32 | u64::from(self.rolls[roller])
    }
}

struct Search<'a, G> {
    lookahead: &'a mut dyn Lookahead<G>,
    nodes_left: usize,
}

impl<G: GameRules> Search<'_, G> {
    /// A choice's value, times the number of samples. `None` once the nodes have run out.
    fn total(&mut self, choice: &Choice<G>, samples: &[Sample]) -> Option<f64> {
        let together = if self.lookahead.has_whims() { SHARING_WHIMS } else { samples.len() };
        let total = |group: &[Sample]| {
            let expected = self.expect(choice.leads_to.clone(), group, Line::default())?;
            Some(group.len() as f64 * (choice.merit + expected))
        };
        samples.chunks(together).map(total).sum()
    }

    /// What the evaluation is expected to come to.
    fn expect(&mut self, mut game: G, samples: &[Sample], mut line: Line) -> Option<f64> {
        loop {
            self.nodes_left = self.nodes_left.checked_sub(1)?;
            line.steps += 1;
            if line.steps > LONGEST_LINE || self.lookahead.is_far_enough(&game) {
                return Some(self.lookahead.evaluate(&game));
            }
            game = match game.request() {
                Request::Over(_) => return Some(self.lookahead.evaluate(&game)),
                Request::Decision(_) => self.lookahead.play_on(&game, &mut samples[0].whims(line.rolls.iter().sum())),
                Request::Chore(task) => game.after(task.as_asked()),
                chance => {
                    let event = line.event(&chance);
                    return self.expect_of_chance(&game, samples, event, line);
                }
            };
        }
    }

    fn expect_of_chance(&mut self, game: &G, samples: &[Sample], event: u64, line: Line) -> Option<f64> {
        let outcomes = self.lookahead.outcomes(game);
        self.nodes_left = self.nodes_left.checked_sub(outcomes.len())?;
        let mut unplaced: Vec<(Sample, f64)> = samples.iter().map(|sample| (*sample, sample.luck(event))).collect();
        let mut chance_so_far = 0.0;
        let mut expected = 0.0;
        for (outcome, chance) in outcomes {
            let at_once = self.lookahead.evaluate(&outcome);
            expected += chance * at_once;
            chance_so_far += chance;
            let fallen: Vec<Sample> =
                unplaced.extract_if(.., |(_, luck)| *luck < chance_so_far).map(|(sample, _)| sample).collect();
            if !fallen.is_empty() {
                let share = fallen.len() as f64 / samples.len() as f64;
                expected += share * (self.expect(outcome, &fallen, line)? - at_once);
            }
        }
        Some(expected)
    }
}
