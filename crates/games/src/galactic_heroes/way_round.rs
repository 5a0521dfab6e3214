//! The shortest way round ground that cannot be stood on.
//!
//! The terrain is sampled for stops: closely along every edge, where ways bend, and sparsely over open ground. Any two
//! stops within a move of each other are joined. So the work depends on the area, and hardly on the outlines' corners.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::f64::consts::{FRAC_PI_2, TAU};

use tablesight_core::geometry::{Polygon, Spot};

use super::footing::ScanLines;
use super::standing::{LEAST_GAIN_MM, standing_at};
use super::walker::{Destination, EDGE_MM, NextMove, Walker};

/// How many sampling lines there are to a move. The first covers any real table; each later try covers twice as far.
const LINES_PER_MOVE: [u32; 4] = [16, 8, 4, 2];
/// The sampling lines to each side of the destination.
const MOST_LINES: f64 = 128.0;
/// Keeps the sampling lines off the round numbers that outlines are written in.
const LINE_SHIFT: f64 = 0.382;
const OPEN_STOPS_PER_MOVE: u32 = 4;
/// Ways are planned with moves this much shorter than they may be, so that a figure put down a hair out can go on.
const SLACK_MM: f64 = 0.5;

pub fn way_round(walker: &Walker, destination: &Destination) -> Option<NextMove> {
    LINES_PER_MOVE.into_iter().find_map(|lines_per_move| {
        let stops = sample(walker, destination, lines_per_move)?;
        Search::new(walker, stops).route(destination)
    })
}

/// Places to stand round the destination. `None` if they do not reach as far as the figure.
fn sample(walker: &Walker, destination: &Destination, lines_per_move: u32) -> Option<Vec<Spot>> {
    let spacing_mm = walker.stride_mm / f64::from(lines_per_move);
    let width_mm = 2.0 * MOST_LINES * spacing_mm;
    let window = Polygon::rectangle(destination.at, 0.0, width_mm, width_mm);
    if !window.contains(walker.from) {
        return None;
    }
    // The lines are fixed to the table, so that each move finds the way that the last one began.
    let on_a_line = |mm: f64| (mm / walker.stride_mm).floor() * walker.stride_mm + LINE_SHIFT * spacing_mm;
    let (low, high) = window.bounds();
    let left = on_a_line(low.x);
    let bottom = on_a_line(low.y);
    let across_mm = high.x - left;
    let up_mm = high.y - bottom;
    let count = |mm: f64| (mm / spacing_mm) as usize;
    let rows = ScanLines {
        origin: Spot::on_table(left, bottom),
        heading: 0.0,
        length_mm: across_mm,
        spacing_mm,
        count: count(up_mm),
    };
    let columns =
        ScanLines { heading: FRAC_PI_2, length_mm: up_mm, spacing_mm: -spacing_mm, count: count(across_mm), ..rows };

    let open_every = (lines_per_move / OPEN_STOPS_PER_MOVE).max(1) as usize;
    let mut stops = Vec::new();
    add_stops(walker, &rows, Some(open_every), &mut stops);
    add_stops(walker, &columns, None, &mut stops);
    // A token is next to only a narrow ring of free spots, which the lines could miss.
    let ring = circle(destination.at, destination.near_mm - SLACK_MM, 48);
    stops.extend(ring.filter_map(|spot| standing_at(walker.terrain, spot)));
    Some(stops)
}

/// Adds the ends of each stretch of ground and, with `open_every`, a grid of that many spacings over it.
fn add_stops(walker: &Walker, lines: &ScanLines, open_every: Option<usize>, stops: &mut Vec<Spot>) {
    let spacing_mm = lines.spacing_mm.abs();
    for (line, stretches) in lines.footing(walker.terrain).into_iter().enumerate() {
        let mut last_edge_mm = f64::NEG_INFINITY;
        for stretch in stretches.iter().filter(|stretch| stretch.end_mm - stretch.start_mm > 2.0 * EDGE_MM) {
            let stop = |mm| lines.spot(line, mm).at_height(stretch.height_mm);
            let first_mm = stretch.start_mm + EDGE_MM;
            let last_mm = stretch.end_mm - EDGE_MM;
            for edge_mm in [first_mm, last_mm] {
                // However ragged the outlines are, a line gives no more stops than this.
                if edge_mm - last_edge_mm >= spacing_mm {
                    stops.push(stop(edge_mm));
                    last_edge_mm = edge_mm;
                }
            }
            if let Some(every) = open_every.filter(|every| line.is_multiple_of(*every)) {
                let grid_mm = every as f64 * spacing_mm;
                let columns = (first_mm / grid_mm).ceil() as u32..=(last_mm / grid_mm) as u32;
                stops.extend(columns.map(|column| stop(f64::from(column) * grid_mm)));
            }
        }
    }
}

fn circle(centre: Spot, radius_mm: f64, count: u32) -> impl Iterator<Item = Spot> {
    (0..count).map(move |index| centre.step(TAU * f64::from(index) / f64::from(count), radius_mm))
}

/// An A* search from the destination back to the figure.
struct Search<'a> {
    walker: &'a Walker<'a>,
    stops: Vec<Stop>,
    /// The stops in each square of the table that is one move wide.
    squares: BTreeMap<(i32, i32), Vec<usize>>,
    /// By the bits of a length, which are in order since it is never negative.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
}

struct Stop {
    at: Spot,
    /// Along the best way found so far.
    to_go_mm: f64,
    then: Option<usize>,
    settled: bool,
}

impl<'a> Search<'a> {
    fn new(walker: &'a Walker, spots: Vec<Spot>) -> Self {
        let mut search = Self { walker, stops: Vec::new(), squares: BTreeMap::new(), queue: BinaryHeap::new() };
        for at in spots.into_iter().filter(|spot| (walker.is_clear)(*spot)) {
            search.squares.entry(search.square_of(at)).or_default().push(search.stops.len());
            search.stops.push(Stop { at, to_go_mm: f64::INFINITY, then: None, settled: false });
        }
        search
    }

    fn route(mut self, destination: &Destination) -> Option<NextMove> {
        let from = self.walker.from;
        self.spread_from(destination);
        let (whole_mm, first) = self.best_way(from)?;
        let nearby = self.within(from, self.walker.stride_mm).map(|stop| self.stops[stop].at);
        let ends = nearby.chain(circle(from, self.walker.stride_mm, 180));
        let mut ends: Vec<(f64, Spot)> = ends.filter_map(|end| Some((self.best_way(end)?.0, end))).collect();
        ends.retain(|(to_go_mm, _)| to_go_mm + LEAST_GAIN_MM < whole_mm);
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let next = ends.into_iter().find_map(|(_, end)| self.walker.free_at(end))?;
        let stops = std::iter::successors(Some(first), |stop| self.stops[*stop].then);
        Some(NextMove {
            next,
            detour_mm: (whole_mm - (destination.distance)(from)).max(0.0),
            round_by: stops.map(|stop| self.stops[stop].at).chain([next]).collect(),
        })
    }

    /// Finds how far there is to go from every stop that this move could usefully make for.
    fn spread_from(&mut self, destination: &Destination) {
        for stop in 0..self.stops.len() {
            let distance_mm = (destination.distance)(self.stops[stop].at);
            if distance_mm <= destination.near_mm {
                self.offer(stop, distance_mm, None);
            }
        }
        let mut whole_mm = f64::INFINITY;
        while let Some(Reverse((least_mm, stop))) = self.queue.pop() {
            if f64::from_bits(least_mm) >= whole_mm {
                return;
            }
            if std::mem::replace(&mut self.stops[stop].settled, true) {
                continue;
            }
            let Stop { at, to_go_mm, .. } = self.stops[stop];
            let from_figure_mm = at.flat_distance_to(self.walker.from);
            if from_figure_mm <= self.walker.stride_mm {
                whole_mm = whole_mm.min(from_figure_mm + to_go_mm);
            }
            for other in self.within(at, self.walker.stride_mm - SLACK_MM).collect::<Vec<_>>() {
                self.offer(other, to_go_mm + at.flat_distance_to(self.stops[other].at), Some(stop));
            }
        }
    }

    fn offer(&mut self, index: usize, to_go_mm: f64, then: Option<usize>) {
        let stop = &mut self.stops[index];
        if !stop.settled && to_go_mm < stop.to_go_mm {
            stop.to_go_mm = to_go_mm;
            stop.then = then;
            let beyond_this_move_mm = (stop.at.flat_distance_to(self.walker.from) - self.walker.stride_mm).max(0.0);
            self.queue.push(Reverse(((to_go_mm + beyond_this_move_mm).to_bits(), index)));
        }
    }

    /// How far there is to go from any spot, and by which stop.
    fn best_way(&self, from: Spot) -> Option<(f64, usize)> {
        let known = self.within(from, self.walker.stride_mm).filter(|stop| self.stops[*stop].settled);
        let ways = known.map(|stop| (from.flat_distance_to(self.stops[stop].at) + self.stops[stop].to_go_mm, stop));
        ways.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// `radius_mm` is at most one move.
    fn within(&self, centre: Spot, radius_mm: f64) -> impl Iterator<Item = usize> {
        let (x, y) = self.square_of(centre);
        let squares = (-1..=1).flat_map(move |right| (-1..=1).map(move |up| (x + right, y + up)));
        let stops = squares.filter_map(|square| self.squares.get(&square)).flatten().copied();
        stops.filter(move |stop| self.stops[*stop].at.flat_distance_to(centre) <= radius_mm)
    }

    fn square_of(&self, spot: Spot) -> (i32, i32) {
        let index = |mm: f64, from_mm: f64| ((mm - from_mm) / self.walker.stride_mm).floor() as i32;
        (index(spot.x, self.walker.from.x), index(spot.y, self.walker.from.y))
    }
}
