//! What a blank Squad cell means. A CSV file has a merged cell's text in its first row only, and people type squads
//! that way too.

use tablesight_core::text::Row;

use super::columns::Column;
use super::form::{FieldKind, is_blank};
use super::import::{ImportNote, some_of};
use super::roles::RowRole;

pub struct Squads<'a> {
    /// The squad's column, and then others that it shares. Empty if the sheet has no squads.
    columns: Vec<&'a Column>,
    name: usize,
    /// Not where the first card has no squad, or real merged cells say how far each squad goes.
    blanks_continue: bool,
    /// The row that began the squad, unless it is written out on every row.
    first: Option<&'a Row>,
    last_written: &'a str,
    joined: Vec<String>,
    alone: Vec<String>,
}

impl<'a> Squads<'a> {
    pub fn of(body: &'a [Row], roles: &[RowRole], columns: &'a [Column]) -> Self {
        let is_text = |column: &&Column| column.field().is_some_and(|field| field.kind == FieldKind::Text);
        let shared = || columns.iter().filter(|column| column.field().is_some_and(|field| field.shared));
        let squad = shared().find(is_text).filter(|squad| body.iter().any(|row| !is_blank(row.cell(squad.index))));
        let blanks_continue = squad.is_some_and(|squad| {
            let mut to_first_card =
                body.iter().take(1 + roles.iter().take_while(|role| **role != RowRole::Card).count());
            to_first_card.any(|row| !row.cell(squad.index).is_empty())
                && !body.iter().any(|row| row.merged.contains(&squad.index))
        });
        let others = shared().filter(|column| squad.is_some() && !is_text(column));
        Self {
            columns: squad.into_iter().chain(others).collect(),
            name: columns[0].index,
            blanks_continue,
            first: None,
            last_written: "",
            joined: Vec::new(),
            alone: Vec::new(),
        }
    }

    /// The next row, with the squad that its blank stands for.
    pub fn complete(&mut self, row: &'a Row, role: RowRole) -> Row {
        let mut whole = row.clone();
        let Some(squad) = self.columns.first() else { return whole };
        let written = row.cell(squad.index);
        if row.follows_empty_row || matches!(role, RowRole::Headings | RowRole::Totals | RowRole::Subheading) {
            self.first = None;
        }
        if !written.is_empty() && !matches!(role, RowRole::Headings | RowRole::Totals) {
            self.first = (self.blanks_continue && written != self.last_written).then_some(row);
        }
        self.last_written = written;
        if role != RowRole::Card || !written.is_empty() {
            return whole;
        }
        let Some(first) = self.first else {
            self.alone.push(row.cell(self.name).into());
            return whole;
        };
        for column in self.columns.iter().filter(|column| row.cell(column.index).is_empty()) {
            whole.cells.resize(whole.cells.len().max(column.index + 1), String::new());
            whole.cells[column.index] = first.cell(column.index).into();
        }
        self.joined.push(row.cell(self.name).into());
        whole
    }

    pub fn notes(self) -> Vec<ImportNote> {
        let Some(title) = self.columns.first().map(|squad| squad.title()) else { return Vec::new() };
        let mut notes = Vec::new();
        if !self.joined.is_empty() {
            let names = some_of(self.joined);
            notes.push(ImportNote::plain(None, format!("{names} took the {title} of the row above. Write - for none")));
        }
        if !self.alone.is_empty() {
            notes.push(ImportNote::plain(None, format!("no {title} is given for {}", some_of(self.alone))));
        }
        notes
    }
}
