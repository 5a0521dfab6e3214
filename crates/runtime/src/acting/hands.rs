//! How a family handles pieces and dice, with its habits.

use std::f64::consts::{PI, TAU};

use anyhow::Result;

use tablesight_core::colours::Rgb;
use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Piece, PieceId};
use tablesight_core::tags::Printed;
use tablesight_games::{Roll, SeededRng};
use tablesight_sim::{HandAction, Prop, PropKind};

use super::stage::{Stage, thing_of};
use super::watchers::Watcher;

/// A chip this near a figure is left where it is, as the figure may be standing on it.
pub const PINNED_MM: f64 = 85.0;
/// Dice are numbered from here among the props.
const FIRST_DIE: u32 = 3_000_000;
const DIE_COLOURS: [Rgb; 2] = [[236, 234, 226], [196, 32, 38]];
const EDGE_MM: u8 = 16;
/// The most dice that a family owns.
const MOST_DICE: usize = 8;

/// How often a family does each thing, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    /// Leaves the last roll's dice where they are.
    pub leaves_dice: f64,
    /// Throws for the defender first, where the two sides have different numbers of dice.
    pub throws_out_of_order: f64,
    /// Throws one die, and then the rest.
    pub throws_piecemeal: f64,
    /// Picks up the attacker's dice to throw for the defender.
    pub shares_dice: f64,
    /// Pockets credits as soon as they show.
    pub pockets_early: f64,
    /// Leaves a stunned hero standing.
    pub leaves_standing: f64,
}

impl Habits {
    pub const TIDY: Self = Self {
        leaves_dice: 0.0,
        throws_out_of_order: 0.0,
        throws_piecemeal: 0.0,
        shares_dice: 0.0,
        pockets_early: 0.0,
        leaves_standing: 0.0,
    };
    pub const CARELESS: Self = Self {
        leaves_dice: 0.6,
        throws_out_of_order: 0.3,
        throws_piecemeal: 0.15,
        shares_dice: 0.2,
        pockets_early: 0.5,
        leaves_standing: 0.3,
    };
}

pub struct Hands<'a> {
    pub stage: &'a mut Stage,
    pub habits: Habits,
    rng: SeededRng,
    dice_thrown: u32,
    /// The dice of the latest roll, by side.
    latest: Vec<Vec<Prop>>,
}

impl<'a> Hands<'a> {
    pub fn new(stage: &'a mut Stage, habits: Habits, seed: u64) -> Self {
        Self { stage, habits, rng: SeededRng::seeded(seed), dice_thrown: 0, latest: Vec::new() }
    }

    pub fn happens(&mut self, how_often: f64) -> bool {
        self.rng.between(0.0, 1.0) < how_often
    }

    pub fn prop(&self, id: PieceId) -> Option<Prop> {
        self.stage.film.scene().prop(id).copied()
    }

    pub fn play(&mut self, action: HandAction, watcher: &mut dyn Watcher) -> Result<()> {
        self.stage.film.play(action)?;
        watcher.watch(&mut self.stage.film)
    }

    /// Moves or brings a piece, with its card turned so as to cover the least.
    pub fn put(&mut self, piece: &Piece, watcher: &mut dyn Watcher) -> Result<()> {
        let mut others = self.stage.film.scene().props;
        others.retain(|prop| prop.id != piece.id);
        let prop = self.prop(piece.id).unwrap_or_else(|| thing_of(piece, self.stage.has_board, &[]));
        let room_mm = |heading: f64| {
            let ends = [-1.0, 1.0].map(|way| piece.at.step(heading, way * 34.0));
            let gaps = others.iter().flat_map(|other| ends.map(|end| outline(other).distance_to(end).min(40.0)));
            gaps.sum::<f64>()
        };
        let headings = (0..12).map(|step| f64::from(step) * PI / 12.0);
        let heading = headings.max_by(|a, b| room_mm(*a).total_cmp(&room_mm(*b))).unwrap_or_default();
        let placed = Prop { at: piece.at, heading, tilt: 0.0, ..prop };
        let is_in_the_way = |die: &&Prop| is_die(die) && outline(&placed).distance_to(die.at) < 15.0;
        let in_the_way: Vec<PieceId> = others.iter().filter(is_in_the_way).map(|die| die.id).collect();
        self.pick_up(&in_the_way, watcher)?;
        let action = match self.prop(piece.id) {
            Some(_) => HandAction::Place(piece.id, piece.at, heading),
            None => HandAction::Bring(placed),
        };
        self.play(action, watcher)
    }

    /// Throws a whole roll near a place.
    pub fn roll(&mut self, roll: &Roll, faces: &[Vec<u16>], near: Spot, watcher: &mut dyn Watcher) -> Result<()> {
        let mut in_hand = self.lying();
        if in_hand.len() + faces.concat().len() <= MOST_DICE && self.happens(self.habits.leaves_dice) {
            in_hand.clear();
        }
        let mut order: Vec<usize> = (0..faces.len()).collect();
        if matches!(faces, [first, second] if first.len() != second.len())
            && self.happens(self.habits.throws_out_of_order)
        {
            order.reverse();
        }
        self.latest = vec![Vec::new(); faces.len()];
        let mut shared = None;
        for side in order {
            let is_heroes = roll.throws[side].seat.is_some() && (side == 0 || roll.throws[0].seat.is_none());
            let colour = shared.unwrap_or(DIE_COLOURS[usize::from(!is_heroes)]);
            let first = if self.happens(self.habits.throws_piecemeal) { 1 } else { faces[side].len() };
            let (first, rest) = faces[side].split_at(first);
            for faces in [first, rest].into_iter().filter(|faces| !faces.is_empty()) {
                let dice = self.throw(&std::mem::take(&mut in_hand), faces, colour, near, watcher)?;
                self.latest[side].extend(dice);
            }
            if self.happens(self.habits.shares_dice) {
                shared = Some(colour);
                in_hand = self.latest[side].iter().map(|die| die.id).collect();
            }
        }
        Ok(())
    }

    /// Picks up one die of the latest roll, if it is still there, and throws it again.
    pub fn reroll(&mut self, side: usize, was: u16, face: u16, near: Spot, watcher: &mut dyn Watcher) -> Result<()> {
        let mut lying = self.latest.get(side).into_iter().flatten().filter_map(|die| self.prop(die.id));
        let old = lying.find(|die| matches!(die.form, PropKind::Die { value, .. } if value == was));
        let colour =
            if let Some(Prop { form: PropKind::Die { colour, .. }, .. }) = old { colour } else { DIE_COLOURS[0] };
        self.throw(old.map(|old| old.id).as_slice(), &[face], colour, near, watcher).map(drop)
    }

    pub fn gather(&mut self, watcher: &mut dyn Watcher) -> Result<()> {
        self.pick_up(&self.lying(), watcher)
    }

    fn pick_up(&mut self, dice: &[PieceId], watcher: &mut dyn Watcher) -> Result<()> {
        if dice.is_empty() {
            return Ok(());
        }
        self.stage.film.throw(dice, &[])?;
        watcher.watch(&mut self.stage.film)
    }

    fn lying(&self) -> Vec<PieceId> {
        self.stage.film.scene().props.iter().filter(is_die).map(|die| die.id).collect()
    }

    fn throw(
        &mut self,
        picked_up: &[PieceId],
        faces: &[u16],
        colour: Rgb,
        near: Spot,
        watcher: &mut dyn Watcher,
    ) -> Result<Vec<Prop>> {
        let mut props = self.stage.film.scene().props;
        props.retain(|prop| !picked_up.contains(&prop.id));
        let others = props.len();
        for &value in faces {
            self.dice_thrown += 1;
            let form = PropKind::Die { value, colour, edge_mm: EDGE_MM };
            let at = self.free_place(&props, near);
            props.push(Prop::new(PieceId(FIRST_DIE + self.dice_thrown), form, at).turned(self.rng.between(0.0, TAU)));
        }
        let dice = props.split_off(others);
        self.stage.film.throw(picked_up, &dice)?;
        watcher.watch(&mut self.stage.film)?;
        Ok(dice)
    }

    /// Dice stop short of anything that stands up, and may touch each other.
    fn free_place(&mut self, props: &[Prop], near: Spot) -> Spot {
        let table = Polygon::around(&self.stage.start.corners, 20.0);
        let mut reach_mm = 80.0;
        loop {
            reach_mm += 4.0;
            let at = near.at_height(0.0).step(self.rng.between(0.0, TAU), self.rng.between(0.0, reach_mm));
            let is_clear = |prop: &Prop| {
                outline(prop).distance_to(at) > 12.0 && (prop.body.is_none() || prop.at.flat_distance_to(at) > 55.0)
            };
            if table.contains(at) && props.iter().all(is_clear) || reach_mm > 2000.0 {
                return at;
            }
        }
    }
}

fn is_die(prop: &&Prop) -> bool {
    matches!(prop.form, PropKind::Die { .. })
}

fn outline(prop: &Prop) -> Polygon {
    let (length, width) = prop.printed().map_or((EDGE_MM.into(), EDGE_MM.into()), Printed::paper_mm);
    Polygon::rectangle(prop.at, prop.heading, length, width)
}
