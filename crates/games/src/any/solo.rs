//! What the program does with a model: it goes for the nearest enemy, as its behaviour says.

use std::f64::consts::TAU;

use tablesight_core::geometry::{Footprint, Spot};
use tablesight_core::table::PieceId;
use tablesight_core::text::listed;

use super::measure::{Position, Standing};
use super::roster::{Behaviour, ModelCard};
use crate::geometry::nearest::{nearest_first, tied_for_first};
use crate::geometry::scenery_index::{Flat, Sight, flat};
use crate::geometry::ways::{Walk, Ways};
use crate::{EnemyPlan, Range};

/// Bases this near are in contact, and a move into contact stops this short.
const CONTACT_MM: f64 = 2.0;
const TOUCH_MM: f64 = 0.3;
/// A move ends this far inside a range, so that a model put down by hand is still within it.
const SPARE_MM: f64 = 3.0;
/// Places are tried this far apart along a way, and in so many directions round a place.
const STEP_MM: f64 = 3.0;
const DIRECTIONS: u8 = 32;
/// A move that gains less is not worth making.
const LEAST_GAIN_MM: f64 = 1.0;

/// One model going for another.
struct Pursuit<'a> {
    position: &'a Position<'a>,
    mover: &'a Standing<'a>,
    target: &'a Standing<'a>,
    ways: Ways<'a>,
    stride_mm: f64,
    /// Its longest range.
    range_mm: f64,
}

/// Where a move could end.
struct Stop {
    at: Spot,
    walk: Walk,
}

impl ModelCard {
    fn longest_range_mm(&self) -> f64 {
        self.bands().last().map_or(CONTACT_MM, |(_, mm)| *mm)
    }

    /// The names of its ranges that reach.
    pub fn reaching(&self, range: Range) -> Vec<&str> {
        self.bands().into_iter().filter(|(_, mm)| range.reach(*mm).within).map(|(name, _)| name).collect()
    }

    /// Whether one of its ranges is within the measuring error of a gap.
    pub fn cannot_call(&self, range: Range) -> bool {
        self.ranges.values().any(|limit| range.reach(limit.mm()).too_close_to_call)
    }
}

impl Position<'_> {
    /// `None` for a piece that is not a model in play.
    pub fn plan(&self, id: PieceId) -> Option<EnemyPlan> {
        let mover = self.model(id)?;
        let name = &mover.view.name;
        let enemies = self.models.iter().filter(|other| other.view.seat != mover.view.seat);
        let nearest =
            tied_for_first(&nearest_first(enemies.map(|enemy| (enemy, mover.footprint.gap_to(&enemy.footprint)))));
        let Some((target, tied)) = nearest.split_first() else {
            return Some(EnemyPlan::idle(id, format!("{name} stands still: it has no enemy.")));
        };
        let pursuit = Pursuit::new(self, mover, target);
        let stop = pursuit.stop();
        let end = stop.as_ref().map_or(mover.footprint.at, |stop| stop.at);
        let range = Range::of_bases(mover.view, target.view);
        let range_after = Range { mm: pursuit.gap_at(end), ..range };
        let attacks = pursuit.can_attack_from(end, 0.0);
        let too_close_to_call = mover.card.cannot_call(range_after);
        let goes = match &stop {
            Some(_) if range_after.mm <= CONTACT_MM => "charges in",
            Some(_) if mover.card.behaviour == Behaviour::Skirmish && pursuit.has_cover_at(end) => "takes cover here",
            Some(stop) if stop.walk.path.len() > 2 => "walks round to here",
            Some(_) => "walks here",
            None => "stays put",
        };
        let does = match attacks {
            true => " and attacks",
            false if stop.is_some() => ", towards",
            false if range.reach(pursuit.range_mm).within => ", and cannot see",
            false => ", out of range of",
        };
        let mut reason = format!("{name} {goes}{does} {}, the nearest", target.view.name);
        let weapons = mover.card.reaching(range_after);
        reason += &if attacks && !weapons.is_empty() { format!(": {}.", weapons.join(" or ")) } else { ".".into() };
        if !tied.is_empty() {
            let names: Vec<String> = tied.iter().map(|other| other.view.name.clone()).collect();
            reason += &format!(" It is a tie with {}, so choose.", listed(&names));
        }
        if too_close_to_call {
            reason += " That is too close to call: use a tape.";
        }
        let bends = stop.iter().flat_map(|stop| &stop.walk.path[1..stop.walk.path.len() - 1]);
        Some(EnemyPlan {
            target: Some(target.view.piece.id),
            range: Some(range),
            tied_with: tied.iter().map(|other| other.view.piece.id).collect(),
            move_to: stop.as_ref().map(|stop| stop.at),
            by_way_of: bends.map(|bend| Spot::on_table(bend.x, bend.y)).collect(),
            attacks,
            too_close_to_call,
            ..EnemyPlan::idle(id, reason)
        })
    }

    pub(super) fn can_attack(&self, mover: PieceId, target: PieceId) -> bool {
        let pair = self.model(mover).zip(self.model(target));
        pair.is_some_and(|(mover, target)| Pursuit::new(self, mover, target).can_attack_from(mover.footprint.at, 0.0))
    }
}

impl<'a> Pursuit<'a> {
    fn new(position: &'a Position, mover: &'a Standing, target: &'a Standing) -> Self {
        let base = mover.card.base;
        let ways = Ways::new(&position.scenery, flat(mover.footprint.at), base.width_mm.min(base.length_mm) / 2.0);
        Self {
            position,
            mover,
            target,
            ways,
            stride_mm: mover.card.stride.mm(),
            range_mm: mover.card.longest_range_mm(),
        }
    }

    fn footprint_at(&self, at: Spot) -> Footprint {
        self.mover.footprint.moved_to(at)
    }

    fn gap_at(&self, at: Spot) -> f64 {
        self.footprint_at(at).gap_to(&self.target.footprint)
    }

    fn can_attack_from(&self, at: Spot, spare_mm: f64) -> bool {
        let scenery = &self.position.scenery;
        let own = || scenery.silhouette(&self.footprint_at(at), self.mover.card.height.mm());
        self.gap_at(at) <= self.range_mm - spare_mm + 1e-6
            && scenery.sight(&own(), &self.target.silhouette) != Sight::Hidden
    }

    fn has_cover_at(&self, at: Spot) -> bool {
        let own = self.position.scenery.silhouette(&self.footprint_at(at), self.mover.card.height.mm());
        self.position.scenery.sight(&self.target.silhouette, &own) != Sight::Clear
    }

    fn spare_mm(&self) -> f64 {
        SPARE_MM.min(self.range_mm / 4.0)
    }

    /// `None` if it stays where it is.
    fn stop(&self) -> Option<Stop> {
        let here = self.mover.footprint.at;
        match self.mover.card.behaviour {
            Behaviour::Hold => None,
            Behaviour::Rush if self.gap_at(here) <= CONTACT_MM => None,
            Behaviour::Rush => self.close_in(CONTACT_MM, |at| self.gap_at(at) <= 2.0 * TOUCH_MM),
            Behaviour::Skirmish if let Some(stop) = self.keep_away() => Some(stop).filter(|stop| stop.walk.mm > 0.0),
            _ if self.can_attack_from(here, 0.0) => None,
            _ => self.close_in(self.range_mm, |at| self.can_attack_from(at, self.spare_mm())),
        }
    }

    /// The shortest move that `will_do`, which is within `gap_mm` of the target, or else the one that leaves least to go.
    fn close_in(&self, gap_mm: f64, will_do: impl Fn(Spot) -> bool) -> Option<Stop> {
        let goal = flat(self.target.footprint.at);
        let route = self.ways.to(goal);
        let legs = route.as_ref().map_or_else(|| vec![self.ways.start().path[0], goal], |route| route.path.clone());
        let mut origins = vec![self.ways.start()];
        let mut places = Vec::new();
        for &next in &legs[1..] {
            let origin = &origins[origins.len() - 1];
            let leg = next - origin.end();
            let length_mm = leg.norm().min(self.stride_mm - origin.mm);
            let steps = (length_mm / STEP_MM).ceil().clamp(1.0, 400.0) as u16;
            let shares = (1..=steps).map(|step| f64::from(step) / f64::from(steps) * length_mm / leg.norm().max(1e-9));
            places.extend(shares.map(|share| (origins.len() - 1, origin.end() + leg * share)));
            if length_mm < leg.norm() || next == goal {
                break;
            }
            origins.push(origin.then(next));
        }
        let walked_mm = |(origin, at): &(usize, Flat)| origins[*origin].mm + (at - origins[*origin].end()).norm();
        let radii_mm = self.mover.card.base.radius_mm() + self.target.card.base.radius_mm();
        let may_do = |at: Flat| (at - goal).norm() <= gap_mm + radii_mm;
        places.extend(self.fans(&origins));
        if (goal - legs[0]).norm() <= self.stride_mm + radii_mm + CONTACT_MM {
            places.extend(
                self.ring(TOUCH_MM).into_iter().flat_map(|at| (0..origins.len()).map(move |origin| (origin, at))),
            );
        }
        let by_walk = nearest_first(places.iter().filter(|(_, at)| may_do(*at)).map(|place| (place, walked_mm(place))));
        let does = |((origin, at), _): &(&(usize, Flat), f64)| {
            self.position
                .scenery
                .footing(*at)
                .filter(|at| will_do(*at))
                .and_then(|_| self.stop_at(&origins[*origin], *at))
        };
        by_walk.iter().find_map(does).or_else(|| self.furthest_on(&legs, route.is_some(), &origins, &places))
    }

    /// With no way to the target, it is the place nearest to it.
    fn furthest_on(&self, legs: &[Flat], has_route: bool, origins: &[Walk], places: &[(usize, Flat)]) -> Option<Stop> {
        let last = legs.len() - 1;
        let mut rest_mm = vec![0.0; legs.len()];
        for index in (0..last).rev() {
            rest_mm[index] = rest_mm[index + 1] + (legs[index + 1] - legs[index]).norm();
        }
        let onward = places.iter().map(|place| (place, (place.0 + 1).min(last)));
        let by_rest =
            nearest_first(onward.map(|(place, next)| ((place, next), (legs[next] - place.1).norm() + rest_mm[next])));
        let gains = by_rest.into_iter().take_while(|(_, mm)| mm + LEAST_GAIN_MM < rest_mm[0]);
        let mut leading = gains.filter(|(((_, at), next), _)| !has_route || self.ways.leads_to(*at, legs[*next]));
        leading.find_map(|(((origin, at), _), _)| self.stop_at(&origins[*origin], *at))
    }

    /// In range and in sight, in cover if it can be, and as far away as that allows. It may be where it stands.
    fn keep_away(&self) -> Option<Stop> {
        let here = self.mover.footprint.at;
        if self.gap_at(here) > self.stride_mm + self.range_mm {
            return None;
        }
        let origins = self.ways.within(self.stride_mm);
        let goal = flat(self.target.footprint.at);
        let furthest_mm = self.range_mm + self.mover.card.base.radius_mm() + self.target.card.base.radius_mm();
        let mut places: Vec<(usize, Flat)> =
            self.fans(&origins).filter(|(_, at)| (at - goal).norm() <= furthest_mm).collect();
        places.extend(
            self.ring(self.range_mm - 1.1 * self.spare_mm())
                .into_iter()
                .flat_map(|at| (0..origins.len()).map(move |origin| (origin, at))),
        );
        // Of places that are as far as each other, the nearest to walk to.
        let cost = |place: &(usize, Flat)| 0.02 * (place.1 - flat(here)).norm() - (place.1 - goal).norm();
        let mut staying = self.can_attack_from(here, 0.0).then(|| Stop { at: here, walk: self.ways.start() });
        let staying_cost = cost(&(0, flat(here))) - SPARE_MM - LEAST_GAIN_MM;
        let ranked = nearest_first(places.iter().map(|place| (Some(place), cost(place))).chain([(None, staying_cost)]));
        let mut stops = ranked.into_iter().filter_map(|(place, _)| match place {
            Some((origin, at)) => {
                self.stop_at(&origins[*origin], *at).filter(|stop| self.can_attack_from(stop.at, self.spare_mm()))
            }
            None => staying.take(),
        });
        let furthest = stops.next()?;
        if self.position.scenery.blocks.is_empty() || self.has_cover_at(furthest.at) {
            return Some(furthest);
        }
        stops.find(|stop| self.has_cover_at(stop.at)).or(Some(furthest))
    }

    /// Places all round each origin, as far as the rest of the move goes and nearer.
    fn fans(&self, origins: &[Walk]) -> impl Iterator<Item = (usize, Flat)> {
        let ahead = self.mover.footprint.at.heading_to(self.target.footprint.at);
        let ways = (0..DIRECTIONS).map(move |step| ahead + TAU * f64::from(step) / f64::from(DIRECTIONS));
        let ways: Vec<Flat> = ways.map(|angle| Flat::new(angle.cos(), angle.sin())).collect();
        let rings = origins.iter().enumerate().flat_map(|(index, origin)| {
            let left_mm = self.stride_mm - origin.mm;
            let shares: &[f64] = if index == 0 { &[0.15, 0.35, 0.55, 0.8, 1.0] } else { &[0.15, 1.0] };
            shares.iter().map(move |share| (index, origin.end(), left_mm * share))
        });
        rings
            .flat_map(|(index, centre, mm)| ways.iter().map(move |way| (index, centre + way * mm)))
            .collect::<Vec<_>>()
            .into_iter()
    }

    /// Places all round the target at which the mover, facing as it does, would have this gap.
    fn ring(&self, gap_mm: f64) -> Vec<Flat> {
        let target = &self.target.footprint;
        let back = target.at.heading_to(self.mover.footprint.at);
        let place = |step: u8| {
            let heading = back + TAU * f64::from(step) / f64::from(DIRECTIONS);
            let mut mm = gap_mm + self.mover.card.base.radius_mm() + target.base.radius_mm();
            for _ in 0..12 {
                let excess_mm = self.footprint_at(target.at.step(heading, mm)).flat_gap_to(target) - gap_mm;
                mm -= excess_mm;
                if excess_mm < 0.05 {
                    break;
                }
            }
            flat(target.at.step(heading, mm))
        };
        (0..DIRECTIONS).map(place).collect()
    }

    /// `None` if the move cannot end there. Climbing up or down counts against it.
    fn stop_at(&self, origin: &Walk, at: Flat) -> Option<Stop> {
        let flat_mm = origin.mm + (at - origin.end()).norm();
        let spot = (flat_mm <= self.stride_mm + 1e-6).then(|| self.position.scenery.footing(at))??;
        // A measured height is never quite that of the scenery.
        let climb_mm = ((spot.z - self.mover.footprint.at.z).abs() - SPARE_MM).max(0.0);
        let footprint = self.footprint_at(spot);
        let is_on = |other: &Standing| {
            other.view.piece.id != self.mover.view.piece.id
                && other.footprint.at.flat_distance_to(spot)
                    <= other.card.base.radius_mm() + footprint.base.radius_mm() + TOUCH_MM
                && footprint.flat_gap_to(&other.footprint) < TOUCH_MM / 2.0
        };
        let is_legal = flat_mm + climb_mm <= self.stride_mm + 1e-6
            && self.ways.is_free(origin.end(), at)
            && !self.position.models.iter().any(is_on)
            && self.position.scenery.has_room_for(&footprint);
        is_legal.then(|| Stop { at: spot, walk: origin.then(at) })
    }
}
