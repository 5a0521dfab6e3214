//! Reads a roster from a spreadsheet: a row of headings, and a model on each row below.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::str::FromStr;

use tablesight_core::geometry::Length;
use tablesight_core::text::{
    DELIMITERS, Name, Row, bare, csv_rows, decode, flag, is_workbook, likely_fix, number, read_workbook,
};

use super::roster::{Behaviour, MOST_SIDES, ModelCard, Roster, Side};
use crate::Problem;

/// Titles, headings and 99 models, with room to spare.
const MOST_ROWS: usize = 1000;
const MOST_COLUMNS: usize = 1000;
const EXAMPLE: &str = "Figure, Name, Side, Base, Move, Rifle";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Figure,
    Name,
    Side,
    Base,
    Height,
    Move,
    Behaviour,
    Squad,
    Computer,
    Range,
}

struct Column {
    index: usize,
    field: Field,
    /// The heading, without any unit in brackets.
    title: String,
    unit: String,
}

impl Roster {
    /// Also gives a note on each column and row that was left out.
    pub fn from_sheet(bytes: &[u8]) -> Result<(Self, Vec<String>), Problem> {
        let rows = rows_from_headings(bytes)?;
        let (headings, body) =
            rows.split_first().ok_or_else(|| Problem::new(format!("it has no row of headings, such as {EXAMPLE}")))?;
        let at = |row: &Row, message: String| Problem { line: Some(row.line), message };
        if body.len() >= MOST_ROWS || headings.cells.len() > MOST_COLUMNS {
            return Err(Problem::new(format!(
                "a roster's sheet has at most {MOST_ROWS} rows and {MOST_COLUMNS} columns"
            )));
        }
        let mut notes = Vec::new();
        let mut columns = columns_of(headings);
        for column in columns.extract_if(.., |column| column.field == Field::Range && !column.holds_lengths(body)) {
            notes.push(format!("left out the column \"{}\", as it has no length with a unit", column.title));
        }
        let is_same = |a: &Column, b: &Column| a.field == b.field && (a.field != Field::Range || a.title == b.title);
        if let Some(twice) =
            columns.iter().find(|one| columns.iter().any(|other| other.index < one.index && is_same(one, other)))
        {
            return Err(at(headings, format!("\"{}\" means the same as an earlier heading. Delete one", twice.title)));
        }
        let mut roster = Self { sides: Vec::new(), ..Self::default() };
        let mut figures = BTreeSet::new();
        let mut seat = 0;
        for row in body.iter().filter(|row| row.cells != headings.cells) {
            let cell = |field: Field| {
                columns.iter().find(|column| column.field == field).map_or("", |column| row.cell(column.index))
            };
            if row.filled().any(|(index, _)| index >= headings.cells.len()) {
                return Err(at(
                    row,
                    "this row has more cells than there are headings. Put quotes round any that holds a comma".into(),
                ));
            }
            if number(cell(Field::Figure)).is_none() && (row.lone_cell().is_some() || cell(Field::Base).is_empty()) {
                notes.push(format!("line {}: left out a row with no figure's number", row.line));
                continue;
            }
            let card = card_of(row, &columns)
                .and_then(|card| card.check(&mut figures).map(|()| card))
                .map_err(|why| at(row, why))?;
            // A side may be written only on its first row.
            if !cell(Field::Side).is_empty() || roster.sides.is_empty() {
                seat = roster.seat_for(cell(Field::Side)).map_err(|why| at(row, why))?;
            }
            let computer = Some(cell(Field::Computer)).filter(|cell| !cell.is_empty()).map_or(Some(false), flag);
            roster.sides[seat].computer |= computer.ok_or_else(|| at(row, "under Computer, write yes or no".into()))?;
            roster.sides[seat].models.push(card);
        }
        if figures.is_empty() {
            return Err(at(headings, "there are no models below these headings".into()));
        }
        Ok((roster, notes))
    }

    fn seat_for(&mut self, name: &str) -> Result<usize, String> {
        let name = Name::cut_to_fit(name);
        let seat = self
            .sides
            .iter()
            .position(|side| side.name.0.to_lowercase() == name.0.to_lowercase())
            .unwrap_or(self.sides.len());
        if seat == MOST_SIDES {
            return Err(format!("a roster has at most {MOST_SIDES} sides"));
        }
        self.sides.extend((seat == self.sides.len()).then_some(Side { name, ..Side::default() }));
        Ok(seat)
    }
}

/// From the first row that has the heading of the figures' numbers and another, however the cells are parted.
fn rows_from_headings(bytes: &[u8]) -> Result<Vec<Row>, Problem> {
    let is_headings =
        |row: &Row| row.lone_cell().is_none() && columns_of(row).iter().any(|column| column.field == Field::Figure);
    let from_headings = |rows: &mut dyn Iterator<Item = Row>| -> Vec<Row> {
        let tidied = rows.take(2 * MOST_ROWS).map(|mut row| {
            row.tidy();
            row
        });
        tidied.skip_while(|row| !is_headings(row)).collect()
    };
    let mut tables: Vec<Vec<Row>> = if is_workbook(bytes) {
        let shown = read_workbook(bytes)?.into_iter().filter(|sheet| !sheet.is_hidden);
        shown.map(|sheet| from_headings(&mut sheet.rows.into_iter())).filter(|rows| !rows.is_empty()).collect()
    } else {
        let text = decode(bytes)?;
        let unpacked =
            |delimiter: u8| csv_rows(&text, delimiter).map(move |row| row.unpacked(delimiter).unwrap_or(row));
        let tables = DELIMITERS.map(|delimiter| from_headings(&mut unpacked(delimiter)));
        tables.into_iter().max_by_key(|rows| rows.first().map(|headings| headings.cells.len())).into_iter().collect()
    };
    if tables.len() > 1 {
        return Err(Problem::new("several of its sheets have a roster. Hide all but one"));
    }
    Ok(tables.pop().unwrap_or_default())
}

fn columns_of(headings: &Row) -> Vec<Column> {
    let column = |(index, heading): (usize, &str)| {
        let (title, unit) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
        let field = match bare(title).as_str() {
            _ if title.trim() == "#" => Field::Figure,
            "figure" | "number" | "no" | "marker" => Field::Figure,
            "name" | "model" => Field::Name,
            "side" | "player" => Field::Side,
            "base" | "basesize" => Field::Base,
            "height" => Field::Height,
            "move" | "movement" => Field::Move,
            "behaviour" | "behavior" => Field::Behaviour,
            "squad" | "unit" => Field::Squad,
            "computer" => Field::Computer,
            _ => Field::Range,
        };
        Column { index, field, title: title.trim().into(), unit: unit.trim_end_matches([')', ']']).into() }
    };
    headings.filled().map(column).collect()
}

impl Column {
    /// A bare number is in the heading's unit.
    fn read<T: FromStr<Err: Display>>(&self, cell: &str) -> Result<T, String> {
        let with_unit = |error: T::Err| {
            format!("{cell} {}", self.unit).parse().map_err(|_| format!("under {}, {error}", self.title))
        };
        cell.parse().or_else(with_unit)
    }

    fn holds_lengths(&self, body: &[Row]) -> bool {
        body.iter().any(|row| self.read::<Length>(row.cell(self.index)).is_ok())
    }
}

fn card_of(row: &Row, columns: &[Column]) -> Result<ModelCard, String> {
    let mut card = ModelCard::default();
    for column in columns {
        let cell = row.cell(column.index);
        match column.field {
            _ if matches!(cell, "" | "-" | "–" | "—") => {}
            Field::Figure => {
                card.figure = number(cell).filter(|number| number.fract() == 0.0).map_or(0, |number| number as u8)
            }
            Field::Name => card.name = Name::cut_to_fit(cell),
            Field::Squad => card.squad = Name::cut_to_fit(cell),
            Field::Base => card.base = column.read(cell)?,
            Field::Height => card.height = column.read(cell)?,
            Field::Move => card.stride = column.read(cell)?,
            Field::Range => drop(card.ranges.insert(Name::cut_to_fit(&column.title), column.read(cell)?)),
            Field::Behaviour => {
                let known = Behaviour::ALL.iter().find(|(word, _)| *word == bare(cell));
                let fault = || {
                    format!(
                        "\"{cell}\" is not a behaviour. {}",
                        likely_fix(cell, &Behaviour::ALL.map(|(word, _)| word))
                    )
                };
                card.behaviour = known.ok_or_else(fault)?.1;
            }
            Field::Side | Field::Computer => {}
        }
    }
    Ok(card)
}
