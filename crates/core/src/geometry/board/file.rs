//! A board as it is stored, which docs/files.md describes.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use super::{Barrier, Board, CellId, Grid, Ground, MOST_ACROSS, MOST_SPACES, SMALLEST_CELL_MM};
use crate::geometry::{Length, Spot};
use crate::text::{Name, Problem, Rewritten, bare, decode, from_toml, mend_toml, on_one_line, rewrite_toml};

const VERSION: u32 = 1;
/// Walls, doors and marks together may name this many cells.
const MOST_LISTED: usize = 300_000;
const GROUNDS: [(char, Ground); 7] = [
    ('.', Ground::Open),
    ('o', Ground::Low),
    ('%', Ground::Difficult),
    ('x', Ground::Pit),
    ('~', Ground::Water),
    ('#', Ground::Solid),
    ('-', Ground::Missing),
];

/// A board as written, for a game file to hold as its `[board]`. [`build`](Self::build) checks it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BoardFile {
    version: Option<u32>,
    name: Name,
    grid: String,
    columns: Option<usize>,
    rows: Option<usize>,
    width: Option<Length>,
    depth: Option<Length>,
    cell: Option<Length>,
    level: Option<Length>,
    terrain: Option<String>,
    levels: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    walls: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    doors: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    marks: BTreeMap<Name, Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    space: Vec<SpaceEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SpaceEntry {
    at: [f64; 2],
    #[serde(default, skip_serializing_if = "Name::is_empty")]
    mark: Name,
    diameter: Option<Length>,
}

/// What is wrong, and where to look for it.
struct Fault {
    /// The setting that holds it.
    key: &'static str,
    /// The words at fault, at or after that setting.
    words: String,
    message: String,
}

fn fault(key: &'static str, words: &str, message: impl Into<String>) -> Fault {
    Fault { key, words: words.into(), message: message.into() }
}

impl Fault {
    fn found_in(self, text: &str) -> Problem {
        let is_key = |line: &str| {
            let name = line.split(['=', ']']).next().unwrap_or_default();
            name.rsplit(['.', '[']).next().is_some_and(|name| name.trim().eq_ignore_ascii_case(self.key))
        };
        let from_key = || (1..).zip(text.lines()).skip_while(|(_, line)| !is_key(line));
        let whole = from_key().find(|(_, line)| !self.words.is_empty() && line.trim() == self.words);
        let found = whole.or_else(|| from_key().find(|(_, line)| line.contains(&self.words)));
        Problem { line: found.or_else(|| from_key().next()).map(|(line, _)| line), message: self.message }
    }
}

impl Board {
    pub fn from_toml(text: &str) -> Result<Self, Problem> {
        /// A later version may have settings that this one has never heard of.
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let text = mend_toml(text);
        let file: BoardFile = from_toml(&text).map_err(|problem| match from_toml(&text) {
            Ok(Head { version }) if version > VERSION => too_new().found_in(&text),
            _ => problem,
        })?;
        file.build(&text)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a board is a table of plain values")
    }

    /// A board's file, changed to hold this board instead.
    pub fn rewrite(&self, file: &[u8]) -> Result<Rewritten, Problem> {
        let text = mend_toml(&decode(file)?);
        let written: BoardFile = from_toml(&text)?;
        let [old, new, written] = [BoardFile::from(written.build(&text)?), self.clone().into(), written]
            .map(|file| serde_json::to_value(file).expect("a board is a table of plain values"));
        let mut wanted = new.clone();
        keep_as_written(&mut wanted, &old, &written);
        // A file with no size of its own takes that of its pictures.
        if new["terrain"].is_null() && new["levels"].is_null() {
            for key in ["columns", "rows"] {
                wanted[key] = new[key].clone();
            }
        }
        // Settings that were left out or freely written may mean something else on another grid.
        let is_same_grid = ["grid", "columns", "rows"].iter().all(|key| old[key] == new[key]);
        rewrite_toml(file, &written, if is_same_grid { &wanted } else { &new }, |_| None)
    }

    /// The cells of a rectangle such as "C4:E9", or one cell.
    fn block(&self, key: &'static str, entry: &str, words: &str) -> Result<Vec<CellId>, Fault> {
        let find = |name: &str| {
            self.named(name).map(|cell| self.column_and_row(cell)).ok_or_else(|| {
                let last = self.name_of(self.cells.len().saturating_sub(1));
                fault(key, entry, format!("\"{}\" is not on this board, which runs from A1 to {last}", name.trim()))
            })
        };
        let (first, last) = words.split_once([':', '-']).unwrap_or((words, words));
        let a = find(first)?;
        let b = find(last)?;
        let row = |row| (a.0.min(b.0)..=a.0.max(b.0)).filter_map(move |column| self.at(column, row));
        Ok((a.1.min(b.1)..=a.1.max(b.1)).flat_map(row).collect())
    }

    /// Cells as few runs along rows or, if `upright`, along columns.
    fn runs(&self, cells: impl Iterator<Item = CellId>, upright: bool) -> Vec<String> {
        let place = |cell| {
            let (column, row) = self.column_and_row(cell);
            if upright { (column, row, cell) } else { (row, column, cell) }
        };
        let mut places: Vec<_> = cells.map(place).collect();
        places.sort_unstable();
        let run = |run: &[(i32, i32, CellId)]| match run {
            [first, .., last] => format!("{}:{}", self.name_of(first.2), self.name_of(last.2)),
            _ => self.name_of(run[0].2),
        };
        places.chunk_by(|a, b| a.0 == b.0 && a.1 + 1 == b.1).map(run).collect()
    }

    /// One letter for each cell, the far row first. `None` if they would all be `usual`.
    fn picture(&self, usual: char, letter: impl Fn(&super::Cell) -> char) -> Option<String> {
        let columns = self.grid.counts().0;
        let row = |cells: &[super::Cell]| cells.iter().map(&letter).chain(['\n']).collect::<String>();
        (columns > 0 && self.cells.iter().any(|cell| letter(cell) != usual))
            .then(|| self.cells.chunks(columns).rev().map(row).collect())
    }
}

/// A board can be written in many ways. Each setting that is the same as in `old` goes back to the user's way.
fn keep_as_written(new: &mut Value, old: &Value, written: &Value) {
    let settings = [&*new, old, written].into_iter().filter_map(Value::as_object).flat_map(|settings| settings.keys());
    let unchanged: Vec<_> = settings.filter(|key| new[key] == old[key]).cloned().collect();
    // A door replaces a wall that is written in the same place, so the two lists mean something only together.
    let are_barriers_unchanged = new["walls"] == old["walls"] && new["doors"] == old["doors"];
    for key in unchanged.iter().filter(|key| are_barriers_unchanged || *key != "walls") {
        new[key] = written[key].clone();
    }
}

/// `GameStart 1` is `start-1`.
fn mark_of(written: &Name) -> String {
    written.0.to_lowercase().replace([' ', '_', '–'], "-")
}

fn too_new() -> Fault {
    fault("version", "", "this board was saved by a later version of tablesight. Update the program to open it")
}

/// The rows of a picture, without the spaces that make hexes easier to read.
fn rows_of(picture: &str) -> impl Iterator<Item = (&str, Vec<char>)> {
    let rows = picture.lines().map(str::trim).filter(|row| !row.is_empty());
    // A word processor makes one character of three full stops.
    rows.map(|row| (row, row.replace('…', "...").chars().filter(|letter| !letter.is_whitespace()).collect()))
}

impl BoardFile {
    /// `text` is the file that this was read from, for the line numbers.
    pub fn build(&self, text: &str) -> Result<Board, Problem> {
        self.checked().map_err(|fault| fault.found_in(text))
    }

    fn checked(&self) -> Result<Board, Fault> {
        if self.version.is_some_and(|version| version > VERSION) {
            return Err(too_new());
        }
        let mut board = self.blank()?;
        self.paint(&mut board, "terrain", &self.terrain, "one of . o % x ~ # -", |cell, letter| {
            GROUNDS.iter().find(|(known, _)| *known == letter).map(|(_, ground)| cell.ground = *ground)
        })?;
        self.paint(&mut board, "levels", &self.levels, "a level: 0 to 9, then a to z", |cell, letter| {
            letter.to_digit(36).or((".-".contains(letter)).then_some(0)).map(|level| cell.level = level as u8)
        })?;
        let mut budget = MOST_LISTED;
        let mut block = |board: &Board, key, entry: &str, words: &str| {
            let cells = board.block(key, entry, words)?;
            budget = budget.checked_sub(cells.len()).ok_or_else(|| fault(key, entry, "far too much is listed here"))?;
            Ok(cells)
        };
        for (key, entries, barrier) in [("walls", &self.walls, Barrier::Wall), ("doors", &self.doors, Barrier::Door)] {
            for entry in entries {
                let words = on_one_line(entry);
                let (cells, side) = words.rsplit_once(' ').unwrap_or((entry, ""));
                let sides = board.grid.sides();
                let side = sides.iter().position(|known| known.eq_ignore_ascii_case(side)).ok_or_else(|| {
                    let fix = format!("Write it like \"C4:C9 east\", with one of: {}", sides.join(", "));
                    fault(key, entry, format!("\"{entry}\" names no side. {fix}"))
                })?;
                for cell in block(&board, key, entry, cells)? {
                    if let Some(other) = board.across(cell, side) {
                        board.set_barrier(cell, other, Some(barrier));
                    }
                }
            }
        }
        for (mark, entry) in
            self.marks.iter().flat_map(|(mark, entries)| entries.iter().map(move |entry| (mark, entry)))
        {
            if ["walls", "doors"].contains(&mark_of(mark).as_str()) {
                return Err(fault("marks", entry, format!("{} is not a mark. Move its line above [marks]", mark.0)));
            }
            for cell in block(&board, "marks", entry, entry)? {
                board.cells[cell].mark = mark_of(mark);
            }
        }
        for (number, SpaceEntry { at: [x, y], mark, diameter }) in (1..).zip(&self.space) {
            board.add_space(Spot::on_table(*x, *y), &mark_of(mark), diameter.map(Length::mm)).ok_or_else(|| {
                let rule = format!("Only a track has spaces: at most {MOST_SPACES}, all within its width and depth");
                fault("space", &x.to_string(), format!("space {number} does not fit. {rule}"))
            })?;
        }
        Ok(board)
    }

    fn blank(&self) -> Result<Board, Fault> {
        let (grid, usual_mm) = match bare(&self.grid).as_str() {
            "squares" | "square" => self.counts().map(|(columns, rows)| (Grid::Squares { columns, rows }, 25.4))?,
            "hexes" | "hex" => self.counts().map(|(columns, rows)| (Grid::Hexes { columns, rows }, 44.5))?,
            "track" => match (self.width, self.depth) {
                (Some(width), Some(depth)) => (Grid::Track { width_mm: width.mm(), depth_mm: depth.mm() }, 50.0),
                _ => return Err(fault("grid", "", "a track needs its board's size. Add width = \"500 mm\" and depth")),
            },
            _ => return Err(fault("grid", "", "a board needs grid = \"squares\", \"hexes\" or \"track\"")),
        };
        let mut board = Board::new(&self.name.0, grid, self.cell.map_or(usual_mm, Length::mm));
        board.level_mm = self.level.map_or(board.level_mm, Length::mm);
        if (SMALLEST_CELL_MM..=500.0).contains(&board.cell_mm) {
            Ok(board)
        } else {
            Err(fault("cell", "", "a cell must be from 5 mm to 500 mm across"))
        }
    }

    /// As given, or as a picture has them.
    fn counts(&self) -> Result<(usize, usize), Fault> {
        let picture = self.terrain.as_ref().or(self.levels.as_ref());
        let columns = self.columns.or_else(|| Some(rows_of(picture?).next()?.1.len()));
        let rows = self.rows.or_else(|| Some(rows_of(picture?).count()));
        let within = |key, count: Option<usize>| match count {
            Some(count @ 2..=MOST_ACROSS) => Ok(count),
            Some(count) => Err(fault(
                if self.columns.or(self.rows).is_some() { key } else { "grid" },
                "",
                format!("a board has 2 to {MOST_ACROSS} {key}, not {count}"),
            )),
            None => Err(fault("grid", "", format!("the board's size is missing. Add {key} = ..."))),
        };
        Ok((within("columns", columns)?, within("rows", rows)?))
    }

    fn paint(
        &self,
        board: &mut Board,
        key: &'static str,
        picture: &Option<String>,
        wanted: &str,
        set: impl Fn(&mut super::Cell, char) -> Option<()>,
    ) -> Result<(), Fault> {
        let Some(picture) = picture else { return Ok(()) };
        let (columns, rows) = board.grid.counts();
        let drawn = rows_of(picture).count();
        if drawn != rows {
            return Err(fault(key, "", format!("{key} has {drawn} rows, but the board has {rows}")));
        }
        for ((words, letters), cells) in rows_of(picture).zip(board.cells.chunks_mut(columns.max(1)).rev()) {
            if letters.len() != columns {
                let message = format!("this row has {} cells, but the board has {columns} columns", letters.len());
                return Err(fault(key, words, message));
            }
            for (cell, letter) in cells.iter_mut().zip(letters) {
                set(cell, letter.to_ascii_lowercase())
                    .ok_or_else(|| fault(key, words, format!("\"{letter}\" is not {wanted}")))?;
            }
        }
        Ok(())
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        BoardFile::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BoardFile::deserialize(deserializer)?.build("").map_err(de::Error::custom)
    }
}

impl From<Board> for BoardFile {
    fn from(board: Board) -> Self {
        let barriers = |wanted: Barrier| {
            let sides = board.grid.sides().iter().enumerate();
            let runs = sides.flat_map(|(side, name)| {
                let on_side = |&(a, b, barrier): &_| barrier == wanted && board.across(a, side) == Some(b);
                let runs = board.runs(board.barriers().filter(on_side).map(|(cell, ..)| cell), side == 0);
                runs.into_iter().map(move |run| format!("{run} {name}"))
            });
            runs.collect()
        };
        let mut marks = BTreeMap::new();
        for cell in board.cells.iter().filter(|cell| cell.space.is_none() && !cell.mark.is_empty()) {
            marks.entry(Name::cut_to_fit(&cell.mark)).or_insert_with(|| board.runs(board.marked(&cell.mark), false));
        }
        let space = board.cells.iter().filter_map(|cell| {
            let space = cell.space?;
            let mark = Name::cut_to_fit(&cell.mark);
            Some(SpaceEntry { at: [space.at.x, space.at.y], mark, diameter: space.diameter_mm.map(Length::from_mm) })
        });
        let (columns, rows) = board.grid.counts();
        let (width, depth) = board.size_mm();
        let is_track = columns == 0;
        let letter = |ground| GROUNDS.iter().find(|(_, known)| *known == ground);
        Self {
            version: Some(VERSION),
            name: Name::cut_to_fit(&board.name),
            grid: match board.grid {
                Grid::Squares { .. } => "squares",
                Grid::Hexes { .. } => "hexes",
                Grid::Track { .. } => "track",
            }
            .into(),
            columns: (!is_track).then_some(columns),
            rows: (!is_track).then_some(rows),
            width: is_track.then_some(Length::from_mm(width)),
            depth: is_track.then_some(Length::from_mm(depth)),
            cell: Some(Length::from_mm(board.cell_mm)),
            level: Some(Length::from_mm(board.level_mm)),
            terrain: board.picture('.', |cell| letter(cell.ground).map_or('.', |(letter, _)| *letter)),
            levels: board.picture('0', |cell| char::from_digit(cell.level.into(), 36).unwrap_or('z')),
            walls: barriers(Barrier::Wall),
            doors: barriers(Barrier::Door),
            marks,
            space: space.collect(),
        }
    }
}
