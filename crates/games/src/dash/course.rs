//! A board read as a race course: the way that each colour goes, and what its spaces do.

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::board::{Board, CellId, Grid};
use tablesight_core::text::likely_fix;

use crate::{Problem, Seat};

pub const MOST_SEATS: usize = 4;
pub const COLOURS: [&str; MOST_SEATS] = ["Red", "Blue", "Green", "Yellow"];
pub const JUMP_MARK: &str = "r2-d2";
pub const ATTACK_MARK: &str = "c-3po";
pub const FALCON_MARK: &str = "falcon";
/// Each is followed by a hyphen and a colour's number, from 1.
pub const SEAT_MARKS: [&str; 4] = ["start", "base", "rung", "planet"];
const SHORTEST_LOOP: usize = 8;

/// How far a token has come. 0 is its planet, 1 its Starting Space, and the last is the Falcon.
pub type LaneStep = usize;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Board", into = "Board")]
pub struct Course {
    pub board: Board,
    /// The spaces that the colours share, in the order of travel.
    pub ring: Vec<CellId>,
    pub lanes: Vec<Lane>,
    effects: Vec<Option<SpaceEffect>>,
}

/// One colour's way from its planet to the Falcon.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    /// By step.
    pub cells: Vec<CellId>,
    /// The base of the ladder, which is the last shared space.
    pub base: LaneStep,
}

/// What an action space does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpaceEffect {
    /// R2-D2.
    Jump,
    /// C-3PO.
    Attack,
}

pub fn seat_mark(word: &str, seat: Seat) -> String {
    format!("{word}-{}", seat + 1)
}

impl Lane {
    pub fn falcon(&self) -> LaneStep {
        self.cells.len() - 1
    }

    pub fn is_shared(&self, step: LaneStep) -> bool {
        (1..=self.base).contains(&step)
    }

    pub fn step_of(&self, cell: CellId) -> Option<LaneStep> {
        self.cells.iter().position(|own| *own == cell)
    }

    /// Where a move forwards ends if nothing is in the way. It bounces off the Falcon, never below the first rung (D9).
    pub fn ahead(&self, from: LaneStep, by: usize) -> LaneStep {
        match (from + by).checked_sub(self.falcon()) {
            Some(over) => self.falcon().saturating_sub(over).max(self.base + 1),
            None => from + by,
        }
    }

    fn of(board: &Board, ring: &[CellId], seat: Seat, falcon: CellId) -> Result<Self, Problem> {
        let colour = COLOURS[seat];
        let in_ring = |cell| ring.iter().position(|space| *space == cell);
        let one = |word, what: &str| only(board, &seat_mark(word, seat), &format!("{what} for {colour}"));
        let start = one("start", "Starting Space")?;
        let planet = one("planet", "planet")?;
        let first = in_ring(start).unwrap_or_default();
        let base = match board.marked(&seat_mark("base", seat)).next() {
            Some(_) => (in_ring(one("base", "ladder base")?).unwrap_or_default() + ring.len() - first) % ring.len() + 1,
            None => ring.len(),
        };
        let rung_mark = seat_mark("rung", seat);
        let rungs: Vec<_> = board.marked(&rung_mark).collect();
        if rungs.is_empty() {
            return Err(Problem::new(format!(
                "the board has no ladder for {colour}. Add spaces marked \"{rung_mark}\""
            )));
        }
        let shared = ring.iter().cycle().skip(first).take(base).copied();
        Ok(Self { cells: [planet].into_iter().chain(shared).chain(rungs).chain([falcon]).collect(), base })
    }
}

fn only(board: &Board, mark: &str, what: &str) -> Result<CellId, Problem> {
    match board.marked(mark).collect::<Vec<_>>()[..] {
        [cell] => Ok(cell),
        [] => Err(Problem::new(format!("the board has no {what}. Add a space marked \"{mark}\""))),
        _ => Err(Problem::new(format!("the board has more than one {what}. Keep one space marked \"{mark}\""))),
    }
}

impl Course {
    /// The board of ruling D1.
    pub fn ours() -> Self {
        let board = Board::from_toml(tablesight_models::DASH_BOARD).expect("our board is well formed");
        board.try_into().expect("our board is complete")
    }

    pub fn effect(&self, cell: CellId) -> Option<SpaceEffect> {
        self.effects[cell]
    }
}

impl TryFrom<Board> for Course {
    type Error = Problem;

    fn try_from(board: Board) -> Result<Self, Problem> {
        if !matches!(board.grid(), Grid::Track { .. }) {
            return Err(Problem::new("a race needs a board with grid = \"track\""));
        }
        let marks = || board.cells().iter().map(|cell| cell.mark.as_str());
        let of_seats =
            (0..MOST_SEATS).flat_map(|seat| SEAT_MARKS.map(|word| seat_mark(word, seat))).collect::<Vec<_>>();
        let known: Vec<_> = of_seats.iter().map(String::as_str).chain([JUMP_MARK, ATTACK_MARK, FALCON_MARK]).collect();
        if let Some(mark) = marks().find(|mark| !mark.is_empty() && !known.contains(mark)) {
            let fix = likely_fix(mark, &known);
            return Err(Problem::new(format!("\"{mark}\" is not a mark of this game's board. {fix}")));
        }
        let is_shared = |mark: &str| !["rung", "planet", FALCON_MARK].iter().any(|word| mark.starts_with(word));
        let ring: Vec<_> = (0..).zip(marks()).filter(|(_, mark)| is_shared(mark)).map(|(cell, _)| cell).collect();
        if ring.len() < SHORTEST_LOOP {
            let fix = format!("Add at least {SHORTEST_LOOP}, in the order of travel");
            return Err(Problem::new(format!("the loop has only {} spaces. {fix}", ring.len())));
        }
        let falcon = only(&board, FALCON_MARK, "Falcon")?;
        let is_drawn = |seat: &Seat| SEAT_MARKS.iter().any(|word| marks().any(|mark| mark == seat_mark(word, *seat)));
        let seats = (2..MOST_SEATS).rfind(is_drawn).map_or(2, |seat| seat + 1);
        let lanes = (0..seats).map(|seat| Lane::of(&board, &ring, seat, falcon)).collect::<Result<_, _>>()?;
        let effect = |mark| match mark {
            JUMP_MARK => Some(SpaceEffect::Jump),
            ATTACK_MARK => Some(SpaceEffect::Attack),
            _ => None,
        };
        Ok(Self { effects: marks().map(effect).collect(), ring, lanes, board })
    }
}

impl From<Course> for Board {
    fn from(course: Course) -> Self {
        course.board
    }
}
